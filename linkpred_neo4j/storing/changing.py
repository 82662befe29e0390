"""Adds to a loaded network and removes links from it. Writers take turns, batch by batch."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from linkpred_neo4j.connection import Run
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.reading import Tidy
from linkpred_neo4j.storing.description import (
    HAS,
    MEMBER,
    OWN_TYPES,
    TARGET,
    Description,
    Facts,
    labels_for,
)
from linkpred_neo4j.storing.indexes import ensure_indexes
from linkpred_neo4j.storing.loading import create_links
from linkpred_neo4j.storing.shelves import DatabaseShelf, Shelf, read_trusts, stamp_trusts
from linkpred_neo4j.storing.staging import LinkBatch, NodeBatch, Staged
from linkpred_neo4j.storing.statements import statement, values
from linkpred_neo4j.storing.survey import newest, survey, with_best_linked

BATCH = 10_000
NAMED = 10

Events = Counter[tuple[float | None, float]]
Change = tuple[Description, Facts | None]


@dataclass
class Added:
    """What was new. `node_ids` names the first few of the nodes."""

    nodes: int = 0
    links: int = 0
    events: int = 0
    node_ids: list[str] = field(default_factory=list)


def changeable(shelf: Shelf) -> DatabaseShelf:
    if not isinstance(shelf, DatabaseShelf):
        raise InputError(
            f"The network {shelf.name!r} is an attached graph, which is never changed from here. "
            "Change it in Neo4j: the next answer will show it."
        )
    return shelf


def append(shelf: DatabaseShelf, tidy: Tidy, source: str | None = None) -> Added:
    """Merge `tidy` into a network. Doing so twice changes nothing more than doing so once.

    Until it is done, the description lists `source` among its unfinished appends.
    """
    net = shelf.net
    _check_fit(net, tidy)
    _bring_attributes(net, tidy)
    _link_to_earlier_members(shelf, tidy)
    merger = _Merger(shelf, Staged(tidy), source)
    with progress("Adding to the network", merger.staged.nodes + merger.staged.links) as advance:
        wider = merger.staged.describe(net, labels_for(net.name))
        if (wider.labels, wider.group_label) != (net.labels, net.group_label):
            ensure_indexes(shelf.connection, filter(None, [*wider.labels, wider.group_label]))
        shelf.amend(merger.begin)
        for nodes in merger.staged.node_batches():
            merger.step(partial(merger.merge_nodes, nodes))
            advance(len(nodes.ids))
        # Memberships go last: a group counts as stored only once its members are linked.
        for condition in (f"type <> '{MEMBER}'", f"type = '{MEMBER}'"):
            for links in merger.staged.link_batches(BATCH, condition):
                merger.step(partial(merger.merge_links, links))
                advance(len(links.sources))
        merger.step(merger.finish)
    if tidy.first("FROM features LIMIT 1"):
        shelf.save_survey(*survey(shelf.connection, shelf.net))
    return merger.added


def withdraw_suggestions(shelf: DatabaseShelf, source: str, target: str) -> None:
    net = shelf.net
    query = statement("withdraw_suggestions", net, source_side=0, target_side=net.sides[-1])
    shelf.connection.write(query, values(net, source=source, target=target))


def unlink(shelf: DatabaseShelf, source: str, target: str, type: str | None) -> bool:
    """Remove the link from `source` to `target`, of one type or all. Say if there was one."""
    found: list[Any] = []

    def change(run: Run, net: Description, facts: Facts) -> Change:
        types = [type] if type else net.types
        query = statement("unlink", net, source_side=0, target_side=net.sides[-1], types=types)
        found[:] = run(query, values(net, source=source, target=target))
        if not found:
            return net, None
        removed, latest, ends, parted = found[0]
        facts = replace(
            facts,
            relationships=facts.relationships - 2 * removed,
            links=facts.links - parted,
            newest=newest(run, net) if latest == facts.newest else facts.newest,
        )
        return net, with_best_linked(run, net, facts, ends, lost=1)

    shelf.amend(change)
    return bool(found)


class _Merger:
    """The transactions of one append. Each may be retried, so none keeps state until it commits."""

    def __init__(self, shelf: DatabaseShelf, staged: Staged, source: str | None) -> None:
        self.shelf = shelf
        self.staged = staged
        self.load = shelf.net.load
        self.source = [source] if source else []
        self.handles = np.zeros(staged.nodes, np.int64)
        self.added = Added()
        self._adding = Added()

    def step(self, work: Any) -> None:
        def change(run: Run, net: Description, facts: Facts) -> Change:
            if net.load != self.load:
                raise InputError(f"The network {net.name!r} was replaced meanwhile. Try again.")
            self._adding = Added()
            return work(run, net, facts)  # type: ignore[no-any-return]

        self.shelf.amend(change)
        self.added.nodes += self._adding.nodes
        self.added.links += self._adding.links
        self.added.events += self._adding.events
        self.added.node_ids = (self.added.node_ids + self._adding.node_ids)[:NAMED]

    def begin(self, run: Run, net: Description, facts: Facts) -> Change:
        unfinished = tuple(dict.fromkeys([*net.unfinished_appends, *self.source]))
        net = self.staged.describe(net, labels_for(net.name))
        return net.but(unfinished_appends=unfinished), None

    def finish(self, run: Run, net: Description, facts: Facts) -> Change:
        updates = self.staged.tidy.rows(
            "SELECT node, attribute, list(value) FROM features GROUP BY ALL"
        )
        if rows := [[int(self.handles[key]), *rest] for key, *rest in updates]:
            run(statement("drop_old_attributes"), {"updates": rows})
            facts = replace(facts, relationships=-1)
        if net.trusts and self.added.nodes:
            stamp_trusts(run, net, read_trusts(run, net.name))
        unfinished = tuple(one for one in net.unfinished_appends if one not in self.source)
        return net.but(unfinished_appends=unfinished), facts

    def merge_nodes(self, nodes: NodeBatch, run: Run, net: Description, facts: Facts) -> Change:
        given = values(net, ids=nodes.ids, names=nodes.names, properties=nodes.properties)
        handles, new = run(statement("merge_nodes", net, side=nodes.side), given)[0]
        self.handles[nodes.keys] = handles
        if nodes.side <= TARGET:
            self._adding = Added(nodes=len(new), node_ids=new[:NAMED])
        return net, None

    def merge_links(self, links: LinkBatch, run: Run, net: Description, facts: Facts) -> Change:
        own = links.type in OWN_TYPES
        sources, targets = self.handles[links.sources], self.handles[links.targets]
        query = statement("links_between", types=[links.type] if own else net.types)
        stored = defaultdict(list)
        for row, *link in run(query, {"sources": sources.tolist(), "targets": targets.tolist()})[0][
            0
        ]:
            stored[row].append(link)

        new, changes, repeats = [], [], net.repeats
        for row in range(len(sources)):
            events = _events({key: column[row] for key, column in links.properties.items()})
            same_way = [link for link in stored[row] if link[2] or not net.directed]
            twins = [link for link in same_way if link[1] == links.type]
            events -= sum((_events(twin[3]) for twin in twins), Events())
            if not twins:
                new.append(row)
                repeats |= bool(stored[row])
                self._adding.links += not (same_way or own)
            elif events:
                changes.append([twins[0][0], _properties(events + _events(twins[0][3]))])
            self._adding.events += 0 if own else events.total()

        if changes:
            run(statement("update_links"), {"changes": changes})
        if new:
            columns = {key: [one[row] for row in new] for key, one in links.properties.items()}
            batch = LinkBatch(links.type, links.sources[new], links.targets[new], columns)
            create_links(batch, self.handles, run)
        if links.type == MEMBER:
            return net, None
        pairs = set(zip(sources[new].tolist(), targets[new].tolist(), strict=True))
        net = net.but(repeats=repeats or any((b, a) in pairs for a, b in pairs))
        facts = replace(
            facts,
            relationships=facts.relationships + 2 * len(new),
            links=facts.links + self._adding.links,
            newest=_newest(facts, links),
        )
        if new and links.type != HAS:
            facts = with_best_linked(run, net, facts, list({end for pair in pairs for end in pair}))
        return net, facts


def _events(link: Mapping[str, Any]) -> Events:
    """Read the events of a relationship from its properties."""
    weight = link.get("weight")
    weights = link.get("weights") or [1.0 if weight is None else weight]
    return Events(zip(link.get("times") or [link.get("time")] * len(weights), weights, strict=True))


def _properties(events: Events) -> dict[str, Any]:
    """Give the properties of a relationship with several events."""
    weights = [weight for _, weight in events.elements()]
    times = [time for time, _ in events if time is not None]
    if not times:
        return {"weight": sum(weights), "weights": weights}
    # An event without a time, which only an edit by hand can make, dates from the link's first.
    dated = sorted((min(times) if t is None else t, weight) for t, weight in events.elements())
    listed = {"times": [time for time, _ in dated], "weights": [weight for _, weight in dated]}
    return {"time": min(times), "weight": sum(weights), **listed}


def _newest(facts: Facts, links: LinkBatch) -> float | None:
    lasts = [times[-1] for times in links.properties.get("times", []) if times]
    times = [facts.newest, *lasts, *links.properties.get("time", [])]
    return max((time for time in times if time is not None), default=None)


def _check_fit(net: Description, tidy: Tidy) -> None:
    has_events = bool(tidy.first("FROM events LIMIT 1"))
    for kind, stored, incoming in [
        ("directed", net.directed, tidy.directed),
        ("two-mode", net.two_mode, tidy.two_mode),
        ("timed", bool(net.clock), bool(tidy.clock) if has_events else bool(net.clock)),
    ]:
        if stored != incoming:
            network, new = ("is", "are not") if stored else ("is not", "are")
            advice = "Name their times with --time" if kind == "timed" and stored else None
            raise InputError(
                f"The network {net.name!r} {network} {kind}, but the new links {new}. Nothing was "
                f"added. {advice or 'Load them as another network'}, or use --replace."
            )


def _bring_attributes(net: Description, tidy: Tidy) -> None:
    """A column that is an attribute of the network is one in what is appended too."""
    for attribute in set(net.attributes) - set(tidy.attributes):
        tidy.db.execute(
            """
            INSERT INTO features
            SELECT key, $1, (properties::JSON::MAP(VARCHAR, VARCHAR))[$1] AS value FROM nodes
            WHERE value IS NOT NULL
            """,
            [attribute],
        )


def _link_to_earlier_members(shelf: DatabaseShelf, tidy: Tidy) -> None:
    """Where a stored group gains members, link them to those that the new rows leave out."""
    groups = [row[0] for row in tidy.rows("SELECT DISTINCT group_id FROM members")]
    if not (groups and shelf.net.group_label):
        return
    query = statement("group_members", shelf.net)
    tidy.db.execute("CREATE TABLE earlier (group_id VARCHAR, id VARCHAR, time DOUBLE)")
    tidy.add("earlier", shelf.connection.stream(query, values(shelf.net, groups=groups)))
    tidy.db.execute("""
        INSERT INTO nodes (key, side, id)
        SELECT (SELECT count(*) FROM nodes) + row_number() OVER () - 1, 0, id
        FROM (SELECT DISTINCT id FROM earlier ANTI JOIN nodes USING (id));
        INSERT INTO events
        WITH stored AS (SELECT group_id, key AS node FROM earlier JOIN nodes USING (id))
        SELECT least(old.node, new.node), greatest(old.node, new.node), NULL, new.time, 1
        FROM (FROM stored ANTI JOIN members USING (group_id, node)) AS old
        JOIN (FROM members ANTI JOIN stored USING (group_id, node)) AS new USING (group_id);
    """)
