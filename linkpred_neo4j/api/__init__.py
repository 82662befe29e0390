"""The public API. Every command is a method here, with the same name, options and defaults."""

from linkpred_neo4j.api.connecting import connect
from linkpred_neo4j.api.database import Database, metrics
from linkpred_neo4j.api.network import Network
from linkpred_neo4j.server import LocalServer

__all__ = ["Database", "LocalServer", "Network", "connect", "metrics"]
