"""Link prediction and recommendation on Neo4j.

>>> import linkpred_neo4j as lp
>>> with lp.connect() as db:
...     friends = db.load([("Ann", "Bob"), ("Bob", "Zoe")], network="friends", replace=True)
...     friends.suggest("Ann")[0].candidate
'Zoe'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from linkpred_neo4j.errors import (
    FormatVersionError,
    InputError,
    LinkpredError,
    NotFoundError,
    ServerError,
)

if TYPE_CHECKING:
    from linkpred_neo4j.api import Database, LocalServer, Network, connect, metrics
    from linkpred_neo4j.results import Evaluation, Evidence, Rows, Score, Suggestion

__all__ = [
    "Database",
    "Evaluation",
    "Evidence",
    "FormatVersionError",
    "InputError",
    "LinkpredError",
    "LocalServer",
    "Network",
    "NotFoundError",
    "Rows",
    "Score",
    "ServerError",
    "Suggestion",
    "connect",
    "metrics",
]


def __getattr__(name: str) -> Any:
    """Import the driver only when it is needed, so that `--help` is instant."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    rows = ("Evaluation", "Evidence", "Rows", "Score", "Suggestion")
    module = "results" if name in rows else "api"
    return getattr(import_module(f"{__name__}.{module}"), name)
