"""Commands that show a network: in a picture, or in Neo4j Browser."""

import os
import re
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from linkpred_neo4j.cli.app import Fallback, Metric, Net, OnSide, SameSide, Top, Where, command
from linkpred_neo4j.cli.printing import say, verbatim
from linkpred_neo4j.feedback import note

PANEL = "Explore"

View = Literal["suggestions", "why", "neighbourhood", "best-linked", "stored"]


@command(PANEL)
def plot(
    net: Net,
    scoring: dict[str, Any],
    node: Annotated[str | None, Argument(help="A node's id. With none, the whole network.")] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A .png, .svg or .html file.", show_default="a new .png"),
    ] = None,
    matrix: Annotated[
        bool, Option("--matrix", help="Draw the scores of all pairs as a heat map.")
    ] = False,
    min_score: Annotated[float, Option(help="Leave out predictions that score less.")] = 0.0,
    metric: Metric = None,
    top: Top = 10,
    max_nodes: Annotated[
        int | None,
        Option(help="Cut a larger network down to this.", show_default="350; 80 for a matrix"),
    ] = None,
    where: Where = None,
    same_side: SameSide = False,
    side: OnSide = None,
    fallback: Fallback = True,
) -> None:
    """Draw a node's suggestions and their evidence, or the whole network's.

    Example: linkpred-neo4j plot Adam --output adam.svg
    """
    output = output or _unused_name(net.name, node, "matrix" if matrix else None)
    picture = net.plot(
        node,
        output=output,
        matrix=matrix,
        min_score=min_score,
        metric=metric,
        top=top,
        max_nodes=max_nodes,
        where=where,
        same_side=same_side,
        side=side,
        fallback=fallback,
        **scoring,
    )
    note(picture.caption)
    say(str(output))


@command(PANEL)
def browse(
    net: Net,
    scoring: dict[str, Any],
    node: Annotated[str | None, Argument(help="A node's id, to see its suggestions.")] = None,
    other: Annotated[str | None, Argument(help="A second id, to see what joins the two.")] = None,
    view: Annotated[
        View | None, Option(help="What to draw.", show_default="by the number of nodes")
    ] = None,
    open: Annotated[bool, Option(help="Open a web browser, if there is a display.")] = True,
    browser_url: Annotated[
        str | None,
        Option(metavar="URL", help="Browser's address, if it is not on the server's usual port."),
    ] = None,
    cypher: Annotated[bool, Option("--cypher", help="Only print the query, to paste.")] = False,
    style: Annotated[
        bool, Option("--style", help="Only print a command that colours stored suggestions.")
    ] = False,
    metric: Metric = None,
    top: Annotated[int, Option(help="Most suggestions, or best-linked nodes.")] = 10,
    where: Where = None,
    same_side: SameSide = False,
    side: OnSide = None,
    fallback: Fallback = True,
) -> None:
    """Open Neo4j Browser on this network, with a query ready to run.

    Example: linkpred-neo4j browse Adam
    """
    visit = net.browse(
        node,
        other,
        view=view,
        open=open and not (cypher or style),
        browser_url=browser_url,
        metric=metric,
        top=top,
        where=where,
        same_side=same_side,
        side=side,
        fallback=fallback,
        **scoring,
    )
    if cypher or style:
        verbatim(visit.style if style else visit.query)
    elif visit.carries_query:
        note(f"{visit.login} Then run the query that is waiting in the editor.")
        verbatim(visit.url)
    else:
        note(f"{visit.login} Then paste the query, which is too long for an address.")
        verbatim(f"{visit.url}\n\n{visit.query}")


def _unused_name(*words: str | None) -> Path:
    stem = "-".join(re.sub(r"\W+", "_", word)[:30] for word in words if word)
    names = (f"{stem}-{number}.png" if number > 1 else f"{stem}.png" for number in count(1))
    return Path(next(name for name in names if not os.path.lexists(name)))
