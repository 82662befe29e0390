"""The steps of an append. Each runs inside an `Edit`, and changes nothing when it is repeated."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from linkpred_neo4j.storing.description import MEMBER, OWN_TYPES, SUGGESTS, TARGET
from linkpred_neo4j.storing.events import events_of, properties_of
from linkpred_neo4j.storing.loading import create_links, ends_of
from linkpred_neo4j.storing.shelves import Edit
from linkpred_neo4j.storing.staging import LinkBatch, NodeBatch
from linkpred_neo4j.storing.statements import statement, values
from linkpred_neo4j.storing.survey import unranked
from linkpred_neo4j.storing.trusts import read_trusts, stamp_trusts

NAMED = 10


@dataclass
class Added:
    """What was new. `node_ids` names the first few of the nodes."""

    nodes: int = 0
    links: int = 0
    events: int = 0
    node_ids: list[str] = field(default_factory=list)

    def __add__(self, more: Self) -> "Added":
        counts = self.nodes + more.nodes, self.links + more.links, self.events + more.events
        return Added(*counts, (self.node_ids + more.node_ids)[:NAMED])


class _Stored(NamedTuple):
    """A relationship between the ends of an incoming link."""

    element: str
    type: str
    forward: bool
    properties: dict[str, Any]


class Merger:
    def __init__(self, nodes: int) -> None:
        # The internal id of the node for each tidy key.
        self.handles = np.zeros(nodes, np.int64)

    def merge_nodes(self, nodes: NodeBatch, edit: Edit) -> Added:
        net = edit.net
        given = values(net, ids=nodes.ids, names=nodes.names, properties=nodes.properties)
        handles, new = edit.run(statement("merge_nodes", net, side=nodes.side), given)[0]
        self.handles[nodes.keys] = handles
        if new and net.trusts:  # A node that a replacement left out comes back with its trust.
            back = {(nodes.side, id) for id in new}
            stamp_trusts(
                edit.run, net, (t for t in read_trusts(edit.run, net.name) if t[:2] in back)
            )
        return Added(nodes=len(new), node_ids=new[:NAMED]) if nodes.side <= TARGET else Added()

    def merge_links(self, links: LinkBatch, edit: Edit) -> Added:
        """Create the links that are new, and add to the others the events that they lack."""
        stored, added = self._stored(links, edit), Added()
        new, changes = [], []
        for row in range(len(links.sources)):
            events = events_of({key: column[row] for key, column in links.properties.items()})
            same_way = [link for link in stored[row] if link.forward or not edit.net.directed]
            twins = [link for link in same_way if link.type == links.type]
            for twin in twins:
                events -= events_of(twin.properties)
            if not twins:
                new.append(row)
            elif events:
                merged = events + events_of(twins[0].properties)
                changes.append([twins[0].element, properties_of(merged)])
            if links.type not in OWN_TYPES:
                added.links += not same_way
                added.events += events.total()
        if changes:
            edit.run(statement("update_links"), {"changes": changes})
        if new:
            self._create(links.only(new), edit, beside=any(stored[row] for row in new))
        times = [time for time in (edit.facts.newest, links.newest()) if time is not None]
        pairs = edit.facts.links + added.links
        edit.facts = replace(edit.facts, links=pairs, newest=max(times, default=None))
        return added

    def drop_old_attributes(self, updates: list[tuple[int, str, list[str]]], edit: Edit) -> Added:
        rows = [[int(self.handles[key]), *rest] for key, *rest in updates]
        if removed := edit.run(statement("drop_old_attributes"), {"updates": rows})[0][0]:
            left = edit.facts.relationships - 2 * removed
            edit.facts = replace(unranked(edit.facts), relationships=left)
        return Added()

    def _stored(self, links: LinkBatch, edit: Edit) -> dict[int, list[_Stored]]:
        types = [links.type] if links.type in OWN_TYPES else edit.net.types
        found = edit.run(statement("links_between", types=types), ends_of(links, self.handles))
        stored = defaultdict(list)
        for row, *link in found[0][0]:
            stored[row].append(_Stored(*link))
        return stored

    def _create(self, links: LinkBatch, edit: Edit, *, beside: bool) -> None:
        """Create links, some of which may be `beside` others between the same nodes."""
        create_links(links, self.handles, edit.run)
        if links.type == MEMBER:
            return
        ends = ends_of(links, self.handles)
        if edit.run(statement("count_suggestions"))[0][0]:
            edit.run(statement("part_pairs", types=[SUGGESTS]), ends)
        pairs = set(zip(ends["sources"], ends["targets"], strict=True))
        if beside or any(pair[::-1] in pairs for pair in pairs):
            edit.net = edit.net.but(repeats=True)
        edit.facts = replace(edit.facts, relationships=edit.facts.relationships + 2 * len(pairs))
