"""Where a network's description, dismissals, trust and models are kept.

A loaded network keeps them in its database. An attached graph keeps them in a file on the client,
so that it needs only read access. A scratch copy keeps them in memory.
"""

from linkpred_neo4j.storing.shelves.base import Arrays, Shelf
from linkpred_neo4j.storing.shelves.database import DatabaseShelf, Edit
from linkpred_neo4j.storing.shelves.file import FileShelf
from linkpred_neo4j.storing.shelves.memory import MemoryShelf
from linkpred_neo4j.storing.trusts import Trust, stamp_trusts

__all__ = [
    "Arrays",
    "DatabaseShelf",
    "Edit",
    "FileShelf",
    "MemoryShelf",
    "Shelf",
    "Trust",
    "stamp_trusts",
]
