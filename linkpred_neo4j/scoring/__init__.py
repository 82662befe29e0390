"""Composes the metric files into queries, runs them, and reads their answers."""
