"""Measurements of speed, accuracy and robustness. Each module says how to run it."""
