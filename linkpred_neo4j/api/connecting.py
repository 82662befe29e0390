"""Opens a database from an address, the environment, a driver or the local server."""

import os
from typing import Any

import neo4j

from linkpred_neo4j.api.database import Database
from linkpred_neo4j.connection import DEFAULT_TIMEOUT, Connection, open_driver
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.server import LocalServer
from linkpred_neo4j.server.local import USER as LOCAL_USER


def connect(
    uri: str | neo4j.Driver | Any | None = None,
    *,
    auth: Any = None,
    user: str | None = None,
    database: str | None = None,
    timeout: float | None = None,
) -> Database:
    """Open a database. Whatever is not given comes from the `NEO4J_…` environment variables.

    Args:
        uri: A `bolt://` or `neo4j://` address, your own `neo4j.Driver` (which is left open) or a
            py2neo `Graph`. With none, the local server is used, and started if need be.
        auth: What the driver takes, such as `(user, password)`.
        user: Goes with `NEO4J_PASSWORD`, in place of `auth`.
        database: By default, the server's own choice.
        timeout: Seconds that one scoring query may take; 0 for no limit.
    """
    given: dict[str, Any] = {"--uri": uri, "--user": user, "--database": database}
    options = [word for pair in given.items() if isinstance(pair[1], str) for word in pair]
    variables = os.environ
    database = database or variables.get("NEO4J_DATABASE") or None
    limit = _time_limit(variables.get("LINKPRED_TIMEOUT") if timeout is None else timeout)
    uri = variables.get("NEO4J_URI") if uri is None else uri
    if isinstance(uri, neo4j.Driver):
        return Database(Connection(uri, owned=False, database=database, timeout=limit), options)
    browser = None
    if not uri:
        if auth is not None or user not in (None, LOCAL_USER):
            raise InputError(
                "A login was given, but no server. Name one with --uri or NEO4J_URI, "
                "or give no login to use the local server."
            )
        login = LocalServer().start()
        uri, auth, browser = login.uri, (login.user, login.password), login.browser_url
    elif not isinstance(uri, str):
        uri, auth, database = _of_py2neo(uri, database)
    elif auth is None and variables.get("NEO4J_PASSWORD"):
        auth = (user or variables.get("NEO4J_USERNAME") or "neo4j", variables["NEO4J_PASSWORD"])
    connection = Connection(open_driver(uri, auth), owned=True, database=database, timeout=limit)
    connection.uri, connection.auth, connection.local_browser = uri, auth, browser
    return Database(connection, options)


def _time_limit(given: str | float | None) -> float:
    try:
        seconds = DEFAULT_TIMEOUT if given in (None, "") else float(given or 0)
        if 0 <= seconds < 1e9:
            return seconds
    except ValueError:
        pass
    raise InputError(f"The timeout must be a number of seconds, or 0 for none, not {given!r}.")


def _of_py2neo(graph: Any, database: str | None) -> tuple[str, Any, str | None]:
    """py2neo is no longer kept up, so only its address and login are used."""
    profile = getattr(getattr(graph, "service", None), "profile", None)
    if profile is None or profile.protocol != "bolt":
        raise InputError("connect takes a URI, a neo4j.Driver, or a py2neo Graph that uses Bolt.")
    scheme = "neo4j" if getattr(profile, "routing", False) else "bolt"
    if profile.secure:
        scheme += "+s" if profile.verify else "+ssc"
    return f"{scheme}://{profile.address}", profile.auth, graph.name or database
