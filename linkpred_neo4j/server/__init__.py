"""A private Neo4j server that needs no Java, Docker or set-up."""

from linkpred_neo4j.server.local import LocalServer, Login, ServerStatus, home

__all__ = ["LocalServer", "Login", "ServerStatus", "home"]
