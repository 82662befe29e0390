"""The commands that make, list and remove networks."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self, overload

from linkpred_neo4j.api.base import many
from linkpred_neo4j.api.network import Network
from linkpred_neo4j.connection import Connection
from linkpred_neo4j.errors import InputError, NotFoundError
from linkpred_neo4j.feedback import note
from linkpred_neo4j.results import LoadReport, MetricInfo, NetworkInfo, Proposal, Rows
from linkpred_neo4j.scoring import metrics as registry
from linkpred_neo4j.storing import catalog, jobs
from linkpred_neo4j.storing.description import check_name

if TYPE_CHECKING:
    from linkpred_neo4j.reading import Tidy

Column = str | int | None

DEMO = Path(__file__).with_name("demo.csv")


def metrics() -> Rows[MetricInfo]:
    """List each metric with its formula and when to use it."""
    found = registry.metrics().values()
    return Rows(
        MetricInfo, (MetricInfo(m.name, m.formula, m.summary, m.use, m.source) for m in found)
    )


class Database:
    """The networks in one Neo4j database. Get one from `connect`, and close it when done."""

    def __init__(self, connection: Connection, options: Sequence[str] = ()) -> None:
        self.connection = connection
        # What a proposed command needs, besides the environment, to reach this database.
        self._options = options

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def metrics(self) -> Rows[MetricInfo]:
        """List each metric with its formula and when to use it."""
        return metrics()

    def network(self, name: str | None = None) -> Network:
        """Open a network: by default `LINKPRED_NETWORK`, or the only one there is."""
        return Network(catalog.require(self.connection, name or _default_name()))

    def networks(self) -> Rows[NetworkInfo]:
        """Describe every network, as `info` does."""
        found = Rows(NetworkInfo)
        for shelf in catalog.shelves(self.connection):
            with suppress(NotFoundError):  # It has just been dropped.
                found.append(Network(shelf).info())
        if not found:
            found.caption = "There are no networks yet. Make one with `demo`, `load` or `attach`."
        return found

    def drop(self, network: str) -> None:
        """Delete a loaded network, or forget an attached graph and delete none of it."""
        if not network:
            names = ", ".join(shelf.name for shelf in catalog.shelves(self.connection))
            raise InputError(f"Name the network to drop. There are: {names or 'none'}.")
        try:
            Network(catalog.require(self.connection, network)).drop()
        except NotFoundError:
            # A drop or a first load that was cut short leaves nodes, but no network.
            if network not in jobs.sweep(self.connection):
                raise

    def demo(self, network: str | None = None) -> Network:
        """Load a small made-up network of friends. It replaces only an earlier demo."""
        from linkpred_neo4j.reading import read_network
        from linkpred_neo4j.storing import loading

        name = check_name(network or "demo")
        taken = catalog.lookup(self.connection, name)
        if taken and not taken.net.demo:
            raise InputError(
                f"You have a network of your own named {name!r}, which was left as it is. "
                "Give the demo another name with --network."
            )
        with read_network(DEMO) as tidy:
            return Network(loading.load(self.connection, tidy, name, replace=True, demo=True))

    def load(
        self,
        file: object,
        network: str | None = None,
        *,
        source: Column = None,
        target: Column = None,
        weight: Column = None,
        time: Column = None,
        type: Column = None,
        header: bool | None = None,
        directed: bool | None = None,
        two_mode: bool | None = None,
        groups: bool = False,
        nodes: object = None,
        attribute: str | Sequence[str] | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        day_first: bool | None = None,
        append: bool = False,
        replace: bool = False,
    ) -> Network:
        """Load a network, whole or not at all. Its `report` says what became of the rows.

        Args:
            file: A path, a pandas, Polars or Arrow table, a NetworkX graph, or pairs.
            network: Its name; by default the file's stem, or "network" for data with no name.
            source: A column, by name or by number from 1; so are `target`, `weight`, `time` and
                `type`.
            two_mode: Sources and targets are different kinds of thing, with separate ids.
            groups: Each source is a group, and its targets are linked to each other.
            nodes: A file or table, or a list of them, with the nodes' names and properties.
            attribute: Columns of `nodes` whose values count as shared neighbours.
            append: Add to the network. Appending the same rows twice doubles nothing.
            replace: Overwrite the network, keeping its dismissals and trust.
        """
        from linkpred_neo4j.reading import ReadOptions, read_network
        from linkpred_neo4j.reading.files import stem
        from linkpred_neo4j.storing import appending, changing, loading

        if append and replace:
            raise InputError("--append adds to a network and --replace overwrites it. Choose one.")
        name = network or _default_name()
        is_path = isinstance(file, str | os.PathLike)
        called = stem(Path(file).expanduser()) if isinstance(file, str | os.PathLike) else None
        shelf = changing.changeable(catalog.require(self.connection, name)) if append else None
        if shelf:
            directed = shelf.net.directed or None if directed is None else directed
            two_mode = shelf.net.two_mode if two_mode is None else two_mode
            if shelf.net.group_label and not groups:
                note(f"Reading each row as a group and a member, as {shelf.name!r} has groups.")
                groups = True
        name = shelf.name if shelf else self._check_free(name or called or "network", replace)
        files = [] if nodes is None else nodes if isinstance(nodes, list | tuple) else [nodes]
        options = ReadOptions(
            *(source, target, weight, time, type, header, directed, two_mode, groups),
            nodes=files,
            attributes=many(attribute),
            encoding=encoding,
            sheet=sheet,
            day_first=day_first,
            clock=shelf.net.clock if shelf else None,
        )
        with read_network(file, options) as tidy:
            if shelf:
                jobs.sweep(self.connection)
                unnamed = "standard input" if is_path else "rows from memory"
                added = appending.append(shelf, tidy, called or unnamed)
                counts = added.nodes, added.links
            else:
                shelf = loading.load(self.connection, tidy, name, replace=replace)
                counts = tidy.first("SELECT count(*) FROM nodes")[0], shelf.read()[1].links
            return Network(shelf, _report(shelf.name, tidy, *counts, appended=append))

    @overload
    def attach(self) -> Rows[Proposal]: ...

    @overload
    def attach(
        self,
        label: str,
        *,
        key: str | None = None,
        type: str | Sequence[str] | None = None,
        target_label: str | None = None,
        target_key: str | None = None,
        weight: str | None = None,
        time: str | None = None,
        directed: bool = False,
        network: str | None = None,
        replace: bool = False,
    ) -> Network: ...

    def attach(
        self,
        label: str | None = None,
        *,
        key: str | None = None,
        type: str | Sequence[str] | None = None,
        target_label: str | None = None,
        target_key: str | None = None,
        weight: str | None = None,
        time: str | None = None,
        directed: bool = False,
        network: str | None = None,
        replace: bool = False,
    ) -> Network | Rows[Proposal]:
        """Use a graph that is already in the database, with read access alone.

        With no arguments, list what the database holds and propose how to attach it.

        Args:
            label: The label of its nodes; `key` is the property that identifies one.
            type: Its relationship types; by default, all that join those nodes.
            target_label: The label of the other side of a two-mode graph.
            weight: A relationship property; so is `time`.
            directed: Count a link and its reverse as two, with their own weights.
            network: Its name here; by default, the label.
            replace: Describe an attached graph afresh, keeping its dismissals and trust.
        """
        from linkpred_neo4j.storing import attaching

        if label is None:
            if any((key, type, target_label, target_key, weight, time)):
                raise InputError("Name the nodes with --label, or give no options for a proposal.")
            found = Rows(Proposal, attaching.propose(self.connection, self._options))
            if not found:
                found.caption = (
                    "This database has no links to attach, besides any that `load` wrote. "
                    "Name your own server with --uri or NEO4J_URI."
                )
            return found
        name = check_name(network or _default_name() or label)
        taken = catalog.lookup(self.connection, name)
        if taken and not (replace and taken.net.attached):
            raise InputError(
                f"A network named {name!r} already exists. Choose another name with --network"
                + (", or use --replace." if taken.net.attached else ".")
            )
        shelf = attaching.attach(
            self.connection,
            name,
            label=label,
            key=key,
            types=many(type),
            target_label=target_label,
            target_key=target_key,
            weight=weight,
            time=time,
            directed=directed,
        )
        return Network(shelf)

    def _check_free(self, name: str, replace: bool) -> str:
        from linkpred_neo4j.storing.loading import name_taken

        taken = catalog.lookup(self.connection, check_name(name))
        if taken and taken.net.attached:
            raise InputError(
                f"{name!r} names an attached graph, which a load never overwrites. "
                "Choose another name with --network, or `drop` that one first."
            )
        if taken and not replace:
            raise name_taken(name)
        return name


def _default_name() -> str | None:
    return os.environ.get("LINKPRED_NETWORK") or None


def _report(name: str, tidy: "Tidy", nodes: int, links: int, *, appended: bool) -> LoadReport:
    read = tidy.report
    for remark in [*read.skipped, *read.notes]:
        note(str(remark))
    skipped = sum(one.count for one in read.skipped)
    return LoadReport(
        name, nodes, links, read.rows, read.repeats, read.self_loops, skipped, appended
    )
