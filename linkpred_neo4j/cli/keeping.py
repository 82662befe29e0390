"""Commands that make, describe, change and remove networks."""

from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from typer import Argument, Option

from linkpred_neo4j.cli.app import (
    Db,
    Encoding,
    Header,
    Net,
    Node,
    OnSide,
    Other,
    Output,
    SameSide,
    command,
    new_name,
)
from linkpred_neo4j.cli.printing import say, show, show_one
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import counted, note

T = TypeVar("T")


def _column(holding: str) -> Any:
    return Option(metavar="COLUMN", help=f"The column of {holding}, by name or number.")


def _property(help: str) -> Any:
    return Option(metavar="PROPERTY", help=help)


def _either(argument: T | None, option: T | None, flag: str) -> T | None:
    """Take a value that may be given as an argument or as an option."""
    if argument and option and argument != option:
        raise InputError(f"Both {str(argument)!r} and {flag} {str(option)!r} were given. Give one.")
    return argument or option


@command("Start here")
def load(
    db: Db,
    out: Output,
    file: Annotated[str, Argument(help="A table or a graph file, or - for standard input.")],
    network: Annotated[str | None, new_name("the file's name")] = None,
    source: Annotated[str | None, _column("one end")] = None,
    target: Annotated[str | None, _column("the other end")] = None,
    weight: Annotated[str | None, _column("weights")] = None,
    time: Annotated[str | None, _column("times")] = None,
    type: Annotated[str | None, _column("link types")] = None,
    header: Header = None,
    directed: Annotated[
        bool | None, Option("--directed/--undirected", help="Whether links point one way.")
    ] = None,
    two_mode: Annotated[
        bool | None,
        Option(
            "--two-mode/--one-mode", help="Whether the ends differ in kind, as buyers and goods do."
        ),
    ] = None,
    groups: Annotated[
        bool, Option("--groups", help="The source is a group: link its members to each other.")
    ] = False,
    nodes: Annotated[
        list[Path] | None, Option(help="A file of nodes' names and properties. Repeatable.")
    ] = None,
    attribute: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Count its values as shared neighbours. Repeatable."),
    ] = None,
    encoding: Encoding = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook.")] = None,
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 03/04/2024.")
    ] = None,
    append: Annotated[bool, Option("--append", help="Add to the network.")] = False,
    replace: Annotated[bool, Option("--replace", help="Overwrite the network.")] = False,
) -> None:
    """Load a network from a file, and name it after the file.

    Example: linkpred-neo4j load friends.csv
    """
    report = db.load(
        file,
        network,
        source=source,
        target=target,
        weight=weight,
        time=time,
        type=type,
        header=header,
        directed=directed,
        two_mode=two_mode,
        groups=groups,
        nodes=nodes,
        attribute=attribute,
        encoding=encoding,
        sheet=sheet,
        day_first=day_first,
        append=append,
        replace=replace,
    ).report
    if report is None or not out.for_people:
        show_one(report, out)
        return
    new = "new " if append else ""
    say(
        f"{'Added to' if append else 'Loaded'} {report.network!r}: "
        f"{counted(report.nodes, new + 'node')} and {counted(report.links, new + 'link')} "
        f"from {counted(report.rows, 'row')} ({counted(report.repeats, 'repeat')} merged, "
        f"{counted(report.self_loops, 'self-loop')} dropped, {report.skipped:,} skipped)."
    )


@command("Start here")
def attach(
    db: Db,
    out: Output,
    label: Annotated[str | None, Option(help="The label of your nodes.")] = None,
    key: Annotated[str | None, _property("The property that identifies a node.")] = None,
    type: Annotated[list[str] | None, Option(help="A relationship type. Repeatable.")] = None,
    target_label: Annotated[
        str | None, Option(metavar="LABEL", help="The other label of a two-mode graph.")
    ] = None,
    target_key: Annotated[str | None, _property("The key of those nodes.")] = None,
    weight: Annotated[str | None, _property("The relationship property with weights.")] = None,
    time: Annotated[str | None, _property("The relationship property with times.")] = None,
    directed: Annotated[
        bool, Option("--directed", help="Count a link and its reverse as two.")
    ] = False,
    network: Annotated[str | None, new_name("the label")] = None,
    replace: Annotated[bool, Option("--replace", help="Describe it afresh.")] = False,
) -> None:
    """Use a graph that is already in Neo4j, with read access alone.

    With no options, list what the database holds and propose the command.

    Example: linkpred-neo4j attach --label Person --key email --type KNOWS
    """
    ends: dict[str, Any] = {"key": key, "target_label": target_label, "target_key": target_key}
    links: dict[str, Any] = {"type": type, "weight": weight, "time": time, "directed": directed}
    if label is None:
        show(db.attach(**ends, **links), out)
        return
    one = db.attach(label, **ends, **links, network=network, replace=replace).info()
    if not out.for_people:
        show_one(one, out)
        return
    say(f"Attached {one.name!r}: {counted(one.nodes, 'node')} and {counted(one.links, 'link')}.")


@command("Manage")
def networks(db: Db, out: Output) -> None:
    """List the networks.

    Example: linkpred-neo4j networks
    """
    show(db.networks(), out, table=["name", "nodes", "links", "kind", "made"])


@command("Manage")
def info(
    net: Net,
    out: Output,
    rescan: Annotated[
        bool, Option("--rescan", help="Scan even if the number of relationships is the same.")
    ] = False,
) -> None:
    """Describe a network.

    After the graph is edited by other means, this also scans it, which makes queries fast again.

    Example: linkpred-neo4j info --network demo
    """
    found = net.info(rescan=rescan)
    show_one(found, out)
    for source in found.unfinished_appends:
        note(f"The append of {source!r} is incomplete. If it was cut short, run it again.")


@command("Manage")
def export(
    net: Net,
    file: Annotated[
        Path | None,
        Argument(
            help="A .csv, .json, .parquet, .graphml or .linkpred file.",
            show_default="standard output",
        ),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The same as FILE.")] = None,
    format: Annotated[
        Literal["csv", "tsv", "json", "jsonl", "parquet", "graphml", "linkpred"] | None,
        Option(help="What to write.", show_default="the extension's, or csv"),
    ] = None,
    lossless: Annotated[
        bool, Option("--lossless", help="Write everything, as a .linkpred file does.")
    ] = False,
) -> None:
    """Write a network out: an edge list, or a .linkpred file that loses nothing.

    Example: linkpred-neo4j export backup.linkpred
    """
    net.export(_either(file, output, "--output") or "-", format=format, lossless=lossless or None)


@command("Manage")
def drop(
    db: Db,
    name: Annotated[str | None, Argument(help="The network's name.")] = None,
    network: Annotated[str | None, Option("--network", "-n", help="The same as NAME.")] = None,
) -> None:
    """Delete a loaded network, or forget an attached one.

    Example: linkpred-neo4j drop demo
    """
    name = _either(name, network, "--network")
    db.drop(name or "")
    say(f"Dropped {name!r}.")


@command("Change")
def link(
    net: Net,
    source: Node,
    target: Other,
    type: Annotated[str | None, Option(help="The link's type.")] = None,
    weight: Annotated[float | None, Option(help="Its weight.", show_default="1")] = None,
    time: Annotated[str | None, Option(help="When it was made.", show_default="now")] = None,
) -> None:
    """Add a link, and any node that is new.

    Example: linkpred-neo4j link Adam Grace
    """
    added = net.link(source, target, type=type, weight=weight, time=time)
    say(f"{'Linked' if added else 'Already linked:'} {source!r} and {target!r}.")


@command("Change")
def unlink(
    net: Net,
    source: Node,
    target: Other,
    type: Annotated[str | None, Option(help="Remove only this type.")] = None,
) -> None:
    """Remove a link.

    Example: linkpred-neo4j unlink Adam Jacob
    """
    net.unlink(source, target, type=type)
    say(f"Unlinked {source!r} and {target!r}.")


@command("Change")
def dismiss(
    net: Net, source: Node, target: Other, same_side: SameSide = False, side: OnSide = None
) -> None:
    """Never suggest two nodes to each other again.

    Example: linkpred-neo4j dismiss Adam Dexter
    """
    net.dismiss(source, target, same_side=same_side, side=side)
    say(f"{source!r} and {target!r} will not be suggested to each other.")


@command("Change")
def audit(
    net: Net,
    out: Output,
    apply: Annotated[bool, Option("--apply", help="Make what is found count for less.")] = False,
) -> None:
    """Find duplicate, inactive and bot-like nodes.

    Example: linkpred-neo4j audit
    """
    show(net.audit(apply=apply), out)


@command("Change")
def trust(
    net: Net,
    node: Node,
    weight: Annotated[float, Argument(help="From 0 to 1; 1 undoes it.")],
    side: OnSide = None,
) -> None:
    """Make a node count for less in every metric.

    Example: linkpred-neo4j trust Jacob 0.5
    """
    net.trust(node, weight, side=side)
    say(f"{node!r} now counts for {weight:g}.")
