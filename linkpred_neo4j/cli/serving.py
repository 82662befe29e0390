"""Commands for the local server."""

import shlex
from typing import TYPE_CHECKING

import typer

from linkpred_neo4j.cli.app import Output, app, command
from linkpred_neo4j.cli.helping import Group
from linkpred_neo4j.cli.printing import say, show_one, verbatim

if TYPE_CHECKING:
    from linkpred_neo4j.server import LocalServer

server = typer.Typer(
    help="Start, stop and inspect the local server.\n\nExample: linkpred-neo4j server status",
    cls=Group,
    no_args_is_help=True,
)
app.add_typer(server, name="server", rich_help_panel="Manage")


def _local() -> "LocalServer":
    from linkpred_neo4j.server import LocalServer

    return LocalServer()


@command(group=server)
def start() -> None:
    """Start the local server, downloading it the first time.

    LINKPRED_HEAP and LINKPRED_PAGE_CACHE set its memory.

    Example: linkpred-neo4j server start
    """
    login = _local().start()
    say(f"Neo4j is running at {login.uri}, with Browser at {login.browser_url}")


@command(group=server)
def stop() -> None:
    """Stop the local server. Its networks are kept.

    Example: linkpred-neo4j server stop
    """
    say("Stopped the local server." if _local().stop() else "The local server is not running.")


@command(group=server)
def status(out: Output) -> None:
    """Say whether the local server is running, and where.

    Example: linkpred-neo4j server status
    """
    show_one(_local().status(), out)


@command(group=server)
def env() -> None:
    """Print the local server's address and login, password included, for other tools.

    Example: linkpred-neo4j server env
    """
    for name, value in _local().env().items():
        verbatim(f"export {name}={shlex.quote(value)}")
