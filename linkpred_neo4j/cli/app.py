"""The Typer application, and the options that several commands share."""

import inspect
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from linkpred_neo4j.cli.helping import Command, Group
from linkpred_neo4j.feedback import progress

if TYPE_CHECKING:
    from linkpred_neo4j.api import Database, Network

    Db = Database
    Net = Network
else:
    Db = Net = None  # Naming the real classes would import the driver.

app = typer.Typer(
    help="Who should link next, why, and how good the guess is: link prediction on Neo4j.\n\n"
    "Start with: linkpred-neo4j demo\n\n"
    "Options such as --network go after the command. Each command has its own --help.",
    cls=Group,
    rich_markup_mode=None,
    no_args_is_help=True,
    # A traceback with local variables could show a password.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Format = Literal["table", "json", "csv"]
Side = Literal["source", "target"]
Direction = Literal["out", "shared-out", "shared-in"]


def metric_names(incomplete: str) -> list[str]:
    from linkpred_neo4j.api import metrics

    return [one.metric for one in metrics() if one.metric.startswith(incomplete)]


def metric_option(help: str, default: str | bool = True) -> Any:
    return Option("--metric", "-m", help=help, show_default=default, autocompletion=metric_names)


Node = Annotated[str, Argument(help="A node's id.")]
Other = Annotated[str, Argument(help="The other node's id.")]
Metric = Annotated[str | None, metric_option("How to score; see `metrics`.", "the network's")]
Top = Annotated[int, Option(help="Most suggestions for each node.")]
Where = Annotated[
    list[str] | None,
    Option(metavar="KEY=VALUE", help="Only candidates with exactly this value. Repeatable."),
]
SameSide = Annotated[
    bool, Option("--same-side", help="In a two-mode network, compare nodes of one side.")
]
OnSide = Annotated[Side | None, Option(help="In a two-mode network, the side that the id is on.")]
Fallback = Annotated[
    bool, Option(help="With no candidates, go by shared attributes, then by popularity.")
]
Header = Annotated[
    bool | None,
    Option("--header/--no-header", help="Whether the first row names the columns."),
]
Encoding = Annotated[str | None, Option(help="The file's encoding.", show_default="UTF-8")]


def new_name(default: str) -> Any:
    return Option("--network", "-n", help="What to call the network.", show_default=default)


@dataclass(frozen=True)
class Output:
    format: str = "table"
    path: Path | None = None

    @property
    def for_people(self) -> bool:
        return self == Output()


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("linkpred-neo4j", version("linkpred-neo4j"))
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, Option("--version", help="Show the version and exit.", callback=_show_version)
    ] = False,
) -> None:
    pass


def _in(panel: str, help: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel=panel, **more)


def _database(
    uri: Annotated[
        str | None,
        _in("Server", "Neo4j's address. Or set NEO4J_URI.", show_default="the local server"),
    ] = None,
    user: Annotated[
        str | None,
        _in(
            "Server",
            "Or set NEO4J_USERNAME. The password goes in NEO4J_PASSWORD.",
            show_default="neo4j",
        ),
    ] = None,
    database: Annotated[
        str | None, _in("Server", "Or set NEO4J_DATABASE.", show_default="the server's")
    ] = None,
    timeout: Annotated[
        float | None,
        _in(
            "Server",
            "How long a query may take; 0 for no limit.",
            metavar="SECONDS",
            show_default="300",
        ),
    ] = None,
) -> "Db":
    # The driver imports these if it can, which takes longer than most commands do.
    optional = [name for name in ("numpy", "pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(optional))  # type: ignore[arg-type]
    try:
        from linkpred_neo4j.api import connect
    finally:
        for name in optional:
            del sys.modules[name]
    return connect(uri, user=user, database=database, timeout=timeout)


def _network(
    network: Annotated[
        str | None,
        Option(
            "--network",
            "-n",
            help="The network's name. Or set LINKPRED_NETWORK.",
            show_default="the only one",
        ),
    ] = None,
) -> str | None:
    return network


def _output(
    format: Annotated[
        Format | None, _in("Output", "How to print.", "--format", show_default="table")
    ] = None,
    output: Annotated[
        Path | None,
        _in("Output", "Write to a .csv, .tsv, .json, .jsonl or .parquet file.", "--output", "-o"),
    ] = None,
) -> Output:
    from linkpred_neo4j.output import format_of

    if output is None or str(output) == "-":
        return Output(format or "table")
    return Output(format or format_of(output), output)


def _scoring(
    weighted: Annotated[bool, _in("Scoring", "Use the links' weights.", "--weighted")] = False,
    type_weight: Annotated[
        list[str] | None, _in("Scoring", "What a type is worth. Repeatable.", metavar="TYPE=N")
    ] = None,
    half_life: Annotated[
        str | None,
        _in("Scoring", "Halve an event's weight at this age, such as 30d.", metavar="AGE"),
    ] = None,
    as_of: Annotated[
        str | None, _in("Scoring", "Ignore events after this time.", metavar="TIME")
    ] = None,
    direction: Annotated[
        Direction | None,
        _in("Scoring", "Follow x>z>y (out), x>z<y (shared-out) or x<z>y (shared-in)."),
    ] = None,
    max_degree: Annotated[
        int | None, _in("Scoring", "Ignore shared neighbours with more links than this.")
    ] = None,
    max_length: Annotated[
        int, _in("Scoring", "Longest walk, for katz, rooted_pagerank and shortest_path.")
    ] = 4,
    beta: Annotated[float, _in("Scoring", "What each link of a walk costs, for katz.")] = 0.005,
    restart: Annotated[float, _in("Scoring", "Chance of a restart, for rooted_pagerank.")] = 0.15,
    popularity_penalty: Annotated[
        float, _in("Scoring", "Power of the degree that three_step_walk divides by.")
    ] = 0.0,
    exact: Annotated[
        bool, _in("Scoring", "Have a learned metric rank everyone, not a shortlist.", "--exact")
    ] = False,
) -> dict[str, Any]:
    return locals()


# A command that has one of these parameters gets the options of its functions.
_SHARED: dict[str, list[Callable[..., Any]]] = {
    "scoring": [_scoring],
    "out": [_output],
    "net": [_network, _database],
    "db": [_database],
}


def command(
    panel: str | None = None, group: typer.Typer = app
) -> Callable[[Callable[..., None]], None]:
    """Add a command, giving it the shared options that its parameters stand for."""

    def add(function: Callable[..., None]) -> None:
        own = inspect.signature(function).parameters
        makers = [maker for name in _SHARED if name in own for maker in _SHARED[name]]
        shared = {maker: inspect.signature(maker).parameters for maker in makers}

        @wraps(function)
        def run(**given: Any) -> None:
            with progress("Working", vague=True), ExitStack() as opened:
                made = {one: one(**{key: given.pop(key) for key in shared[one]}) for one in makers}
                given |= {name: made[_SHARED[name][0]] for name in _SHARED if name in own}
                if _database in made:
                    opened.enter_context(made[_database])
                if "net" in own:
                    given["net"] = made[_database].network(given["net"])
                function(**given)
                sys.stdout.flush()

        parameters = [one for one in own.values() if one.name not in _SHARED]
        parameters += [one for each in shared.values() for one in each.values()]
        keywords = [one.replace(kind=one.KEYWORD_ONLY) for one in parameters]
        run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
        run.__annotations__ = {one.name: one.annotation for one in keywords}
        group.command(cls=Command, rich_help_panel=panel)(run)

    return add
