"""Connecting, and the commands that make, list and remove networks."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

import neo4j

from linkpred_neo4j.api.base import many
from linkpred_neo4j.api.network import Network
from linkpred_neo4j.connection import DEFAULT_TIMEOUT, Connection, open_driver
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import note
from linkpred_neo4j.results import LoadReport, MetricInfo, NetworkInfo, Proposal, Rows
from linkpred_neo4j.scoring import metrics as registry
from linkpred_neo4j.server import LocalServer
from linkpred_neo4j.storing import catalog
from linkpred_neo4j.storing.description import check_name

if TYPE_CHECKING:
    from linkpred_neo4j.reading import Tidy

Column = str | int | None

DEMO = Path(__file__).with_name("demo.csv")


def connect(
    uri: "str | neo4j.Driver | Any | None" = None,
    *,
    auth: Any = None,
    user: str | None = None,
    database: str | None = None,
    timeout: float | None = None,
) -> "Database":
    """Open a database. Whatever is not given comes from the `NEO4J_…` environment variables.

    Args:
        uri: A `bolt://` or `neo4j://` address, your own `neo4j.Driver` (which is left open) or a
            py2neo `Graph`. With none, the local server is used, and started if need be.
        auth: What the driver takes, such as `(user, password)`.
        user: Goes with `NEO4J_PASSWORD`, in place of `auth`.
        database: By default, the server's own choice.
        timeout: Seconds that one scoring query may take; 0 for no limit.
    """
    variables = os.environ
    database = database or variables.get("NEO4J_DATABASE") or None
    limit = _time_limit(variables.get("LINKPRED_TIMEOUT") if timeout is None else timeout)
    uri = variables.get("NEO4J_URI") if uri is None else uri
    if isinstance(uri, neo4j.Driver):
        return Database(Connection(uri, owned=False, database=database, timeout=limit))
    browser = None
    if not uri:
        login = LocalServer().start()
        uri, auth, browser = login.uri, (login.user, login.password), login.browser_url
    elif not isinstance(uri, str):
        uri, auth, database = _of_py2neo(uri, database)
    elif auth is None and variables.get("NEO4J_PASSWORD"):
        auth = (user or variables.get("NEO4J_USERNAME") or "neo4j", variables["NEO4J_PASSWORD"])
    connection = Connection(open_driver(uri, auth), owned=True, database=database, timeout=limit)
    connection.uri, connection.local_browser = uri, browser
    return Database(connection)


def metrics() -> Rows[MetricInfo]:
    """List each metric with its formula and when to use it."""
    found = registry.metrics().values()
    return Rows(
        MetricInfo, (MetricInfo(m.name, m.formula, m.summary, m.use, m.source) for m in found)
    )


class Database:
    """The networks in one Neo4j database. Get one from `connect`, and close it when done."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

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
        """Describe every network."""
        return Rows(NetworkInfo, (Network(one).info() for one in catalog.shelves(self.connection)))

    def drop(self, network: str) -> None:
        """Delete a loaded network, or forget an attached graph and delete none of it."""
        if not network:
            names = ", ".join(shelf.name for shelf in catalog.shelves(self.connection))
            raise InputError(f"Name the network to drop. There are: {names or 'none'}.")
        Network(catalog.require(self.connection, network)).drop()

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
        two_mode: bool = False,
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
            network: Its name; by default, the file's stem.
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
        from linkpred_neo4j.storing import changing, loading

        if append and replace:
            raise InputError("--append adds to a network and --replace overwrites it. Choose one.")
        name = network or _default_name()
        shelf = changing.changeable(catalog.require(self.connection, name)) if append else None
        if shelf:
            directed = shelf.net.directed or None if directed is None else directed
            two_mode = two_mode or shelf.net.two_mode
            groups = groups or bool(shelf.net.group_label)
        elif name:
            self._check_free(name, replace)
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
                added = changing.append(shelf, tidy, tidy.name or "rows from memory")
                counts = added.nodes, added.links
            else:
                name = self._check_free(name or tidy.name or "network", replace)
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
            return Rows(Proposal, attaching.propose(self.connection))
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
