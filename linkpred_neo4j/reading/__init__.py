"""Everything between a user's file or object and the tidy tables, and back out to files."""

from linkpred_neo4j.reading.export import write_network
from linkpred_neo4j.reading.network import read_network, read_pairs
from linkpred_neo4j.reading.options import ReadOptions
from linkpred_neo4j.reading.tidy import Report, Skipped, Tidy

__all__ = [
    "ReadOptions",
    "Report",
    "Skipped",
    "Tidy",
    "read_network",
    "read_pairs",
    "write_network",
]
