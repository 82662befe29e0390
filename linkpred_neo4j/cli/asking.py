"""Commands that ask who should link, and why."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from linkpred_neo4j.cli.app import (
    Db,
    Encoding,
    Fallback,
    Header,
    Metric,
    Net,
    Node,
    OnSide,
    Other,
    Output,
    SameSide,
    Top,
    Where,
    command,
    metric_names,
    metric_option,
    new_name,
)
from linkpred_neo4j.cli.printing import say, show, show_stream, verbatim
from linkpred_neo4j.feedback import counted

PANEL = "Predict"


@command("Start here")
def demo(db: Db, network: Annotated[str | None, new_name("demo")] = None) -> None:
    """Load a small example, then suggest and explain.

    Example: linkpred-neo4j demo
    """
    import shlex

    net, table = db.demo(network), Output()
    info, chosen = net.info(), f"--network {shlex.quote(net.name)}"
    say(
        f"Loaded {net.name!r}: {info.nodes} made-up people and {counted(info.links, 'friendship')}."
    )
    verbatim(f"\n$ linkpred-neo4j suggest Adam --top 5 {chosen}")
    show(net.suggest("Adam", top=5), table)
    verbatim(f"\n$ linkpred-neo4j explain Adam Grace {chosen}")
    show(net.explain("Adam", "Grace"), table)
    verbatim(f"\n$ linkpred-neo4j score Adam Dexter --metric adamic_adar {chosen}")
    show(net.score("Adam", "Dexter", metric=["adamic_adar"]), table)
    verbatim("\nNow try your own network: linkpred-neo4j load FILE")


@command(PANEL)
def suggest(
    net: Net,
    out: Output,
    scoring: dict[str, Any],
    nodes: Annotated[list[str] | None, Argument(help="Ids of the nodes to suggest for.")] = None,
    metric: Metric = None,
    top: Top = 10,
    all: Annotated[bool, Option("--all", help="Suggest for every node.")] = False,
    best: Annotated[
        int | None, Option(help="With --all, only this many links: the likeliest of all.")
    ] = None,
    store: Annotated[
        bool, Option("--store", help="Also write them as LINKPRED_SUGGESTS relationships.")
    ] = False,
    where: Where = None,
    mutual: Annotated[
        bool, Option("--mutual", help="Rank by how highly each would rank the other.")
    ] = False,
    same_side: SameSide = False,
    side: OnSide = None,
    fallback: Fallback = True,
) -> None:
    """Suggest new links for nodes, best first.

    Example: linkpred-neo4j suggest Adam --top 3
    """
    from linkpred_neo4j.results import Suggestion, columns_of

    rows = net.iter_suggest(
        *nodes or (),
        metric=metric,
        top=top,
        all=all,
        best=best,
        store=store,
        where=where,
        mutual=mutual,
        same_side=same_side,
        side=side,
        fallback=fallback,
        **scoring,
    )
    show_stream(rows, columns_of(Suggestion, named=net.named), out)


@command(PANEL)
def score(
    net: Net,
    out: Output,
    scoring: dict[str, Any],
    source: Annotated[str | None, Argument(help="A node's id.")] = None,
    target: Annotated[str | None, Argument(help="The other node's id.")] = None,
    pairs: Annotated[Path | None, Option(help="A file of pairs to score.")] = None,
    metric: Annotated[
        list[str] | None, metric_option("How to score. Repeatable.", "the network's")
    ] = None,
    same_side: SameSide = False,
    side: OnSide = None,
    header: Header = None,
    encoding: Encoding = None,
) -> None:
    """Score a pair of nodes, or a file of pairs.

    Example: linkpred-neo4j score Adam Dexter --metric jaccard --metric adamic_adar
    """
    rows = net.score(
        source,
        target,
        pairs=pairs,
        metric=metric or [],
        same_side=same_side,
        side=side,
        header=header,
        encoding=encoding,
        **scoring,
    )
    show(rows, out)


@command(PANEL)
def explain(
    net: Net,
    out: Output,
    scoring: dict[str, Any],
    source: Node,
    target: Other,
    metric: Metric = None,
    same_side: SameSide = False,
    side: OnSide = None,
) -> None:
    """Show the evidence behind a score, and what each piece adds.

    Example: linkpred-neo4j explain Adam Grace
    """
    show(net.explain(source, target, metric=metric, same_side=same_side, side=side, **scoring), out)


@command(PANEL)
def notify(
    net: Net,
    out: Output,
    scoring: dict[str, Any],
    node: Node,
    metric: Metric = None,
    top: Annotated[int, Option(help="How far down their own suggestions it may be.")] = 10,
    same_side: SameSide = False,
    side: OnSide = None,
    fallback: Fallback = True,
) -> None:
    """List whom to tell about a node: those who have it in their own top.

    Example: linkpred-neo4j notify Jacob --top 3
    """
    rows = net.notify(
        node, metric=metric, top=top, same_side=same_side, side=side, fallback=fallback, **scoring
    )
    show(rows, out)


@command(PANEL)
def complete(
    net: Net,
    out: Output,
    scoring: dict[str, Any],
    members: Annotated[list[str], Argument(help="Ids of those who are already in it.")],
    top: Annotated[int, Option(help="Most members to suggest.")] = 10,
    where: Where = None,
) -> None:
    """Name the missing member of a meeting, team or basket.

    Example: linkpred-neo4j complete Adam Grace
    """
    show(net.complete(members, top=top, where=where, **scoring), out)


@command("Explore")
def query(
    net: Net,
    scoring: dict[str, Any],
    metric: Annotated[
        str | None,
        Argument(
            help="How to score; see `metrics`.",
            show_default="the network's",
            autocompletion=metric_names,
        ),
    ] = None,
    node: Annotated[str | None, Option(help="The id to put in the :param line.")] = None,
    top: Top = 10,
    where: Where = None,
    same_side: SameSide = False,
    side: OnSide = None,
    format: Annotated[
        Literal["cypher", "json"] | None,
        Option(help="What to write.", show_default="json for a .json file, else cypher"),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write to this file.")] = None,
) -> None:
    """Print the Cypher for a node's suggestions, ready to paste.

    In Browser, run the :param command first, and then the query.
    With --format json, the query and its parameters come apart, for a driver.

    Example: linkpred-neo4j query adamic_adar --node Adam
    """
    from linkpred_neo4j.output import write_text

    made = net.query(metric, node, top=top, where=where, same_side=same_side, side=side, **scoring)
    apart = {"cypher": made.cypher, "parameters": made.parameters}
    as_json = format == "json" if format else output and output.suffix.lower() == ".json"
    write_text([json.dumps(apart, indent=2) if as_json else made, "\n"], output)


@command("Explore")
def metrics(out: Output) -> None:
    """List the metrics, with their formulas and when to use them.

    Example: linkpred-neo4j metrics
    """
    from linkpred_neo4j.api import metrics as listed

    if not out.for_people:
        show(listed(), out)
        return
    for one in listed():
        verbatim(f"{one.metric}\n  {one.formula}\n  {one.use}\n")
