"""The Cypher that linkpred-neo4j runs, installed as package data."""
