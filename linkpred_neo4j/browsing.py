"""Opens Neo4j Browser with a query ready to run."""

import os
import re
import sys
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

from linkpred_neo4j.connection import Connection
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.scoring.options import PLAIN
from linkpred_neo4j.server import LocalServer
from linkpred_neo4j.storing.description import Description, Shape
from linkpred_neo4j.templates import literal, render

# What web servers commonly accept in one request's headers, less room for the others.
LONGEST_URL = 7_000


@dataclass(frozen=True)
class Visit:
    """Where Browser is, what to run in it and how to log in. `url` holds no password."""

    url: str
    query: str
    # False if the query is too long for an address, and must be pasted.
    carries_query: bool
    login: str
    # A Browser command that captions the nodes, and makes stored suggestions stand out.
    style: str

    def open(self) -> bool:
        """Open the address in a web browser. Say whether there was one to open."""
        import webbrowser

        # With no display, Python would start a text browser, which cannot run Neo4j's.
        shown = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
        return (shown or sys.platform in ("win32", "darwin")) and webbrowser.open(self.url)


def compose(
    file: str, net: Description, sides: tuple[int, int], values: dict[str, Any], title: str = ""
) -> str:
    """Render a file of `cypher/browser/` with its values written in.

    After a `:param` line, Browser would run the query as part of a script, and draw nothing.
    """
    text = _render(file, net, sides, one_node="node" in values)
    values = values | {"network": net.name}
    text = re.sub(r"`[^`]*`|\$(\w+)", lambda m: literal(values[m[1]]) if m[1] else m[0], text)
    if title:
        # Browser shows the first line above the graph. A backslash could start an escaped line end.
        text = "// " + " ".join(title.replace("\\", " ").split()) + "\n" + text
    # Either would cut the address short. Neo4j reads these escapes before it parses.
    return text.replace("&", "\\u0026").replace("#", "\\u0023")


def visit(connection: Connection, net: Description, query: str, browser: str | None) -> Visit:
    """`browser` is Browser's address, if it is not where a server has it by default."""
    uri = connection.uri or _uri_of(connection)
    local = connection.local_browser
    if not local and (status := LocalServer().status()).uri == uri:
        local = status.browser_url
    if browser and not re.fullmatch(r"https?://[^\s@?#]+", browser):
        raise InputError("--browser-url must look like http://HOST:7474/browser/, with no login.")
    url = f"{browser or local or _usual_address(uri)}?dbms={quote(uri, safe='')}"
    if connection.database:
        url += f"&db={quote(connection.database, safe='')}"
    ready = f"{url}&cmd=edit&arg={quote(query, safe='(),:')}"
    login = (
        "Log in as neo4j, with the password that `linkpred-neo4j server env` prints."
        if local
        else "Log in with your Neo4j user and password."
    )
    fits = len(ready) <= LONGEST_URL
    style = " ".join(_render("style", net).split())
    return Visit(ready if fits else url, query, fits, login, style)


def _render(file: str, net: Description, sides: tuple[int, int] = (0, 0), **context: Any) -> str:
    context |= {"net": net, "shape": Shape.of(net, fresh=False), "options": PLAIN, "printed": True}
    return render(f"browser/{file}", source_side=sides[0], candidate_side=sides[1], **context)


def _uri_of(connection: Connection) -> str:
    driver: Any = connection.driver
    routed = not hasattr(driver, "address")
    address = driver.initial_addresses[0] if routed else driver.address
    return f"{'neo4j' if routed else 'bolt'}{'+s' if driver.encrypted else ''}://{address}"


def _usual_address(uri: str) -> str:
    parts = urlsplit(uri)
    host = re.sub(r":\d+$", "", parts.netloc)
    return (
        f"https://{host}:7473/browser/" if "+s" in parts.scheme else f"http://{host}:7474/browser/"
    )
