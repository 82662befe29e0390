"""Adds to a loaded network. Writers take turns, transaction by transaction."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.reading import Tidy
from linkpred_neo4j.storing.description import MEMBER, Description, labels_for
from linkpred_neo4j.storing.indexes import ensure_indexes
from linkpred_neo4j.storing.merging import Added, Merger
from linkpred_neo4j.storing.shelves import DatabaseShelf, Edit
from linkpred_neo4j.storing.staging import Staged
from linkpred_neo4j.storing.statements import statement, values
from linkpred_neo4j.storing.survey import unranked, with_best_linked

BATCH = 10_000

Step = Callable[[Edit], Added]

_INHERITED_FEATURES = """
INSERT INTO features
SELECT key, $1, (properties::JSON::MAP(VARCHAR, VARCHAR))[$1] AS value FROM nodes
WHERE value IS NOT NULL
"""
_EARLIER_MEMBERS = """
INSERT INTO nodes (key, side, id)
SELECT (SELECT count(*) FROM nodes) + row_number() OVER () - 1, 0, id
FROM (SELECT DISTINCT id FROM earlier ANTI JOIN nodes USING (id));
INSERT INTO events
WITH stored AS (SELECT group_id, key AS node, time FROM earlier JOIN nodes USING (id))
SELECT least(old.node, new.node), greatest(old.node, new.node), NULL,
    greatest(old.time, new.time), 1
FROM (FROM stored ANTI JOIN members USING (group_id, node)) AS old
JOIN (FROM members ANTI JOIN stored USING (group_id, node)) AS new USING (group_id);
UPDATE members SET time = least(members.time, old.time)
FROM (SELECT DISTINCT group_id, time FROM earlier) AS old WHERE old.group_id = members.group_id;
"""


def append(shelf: DatabaseShelf, tidy: Tidy, source: str = "") -> Added:
    """Merge `tidy` into a network. Doing so twice changes nothing more than doing so once.

    A small append is one transaction. Until a large one is done, the description lists `source`
    among its unfinished appends.
    """
    net, _ = shelf.read()
    _check_fit(net, tidy)
    # A column that is an attribute of the network is one in what is appended too.
    for attribute in set(net.attributes) - set(tidy.attributes):
        tidy.db.execute(_INHERITED_FEATURES, [attribute])
    _link_to_earlier_members(shelf, tidy)
    work = _Append(shelf, Staged(tidy), source)
    labels = work.staged.describe(net, labels_for(net.name)).all_labels
    if labels != net.all_labels:
        ensure_indexes(shelf.connection, labels)
    return work.at_once() if work.size <= BATCH else work.in_turns()


class _Append:
    def __init__(self, shelf: DatabaseShelf, staged: Staged, source: str) -> None:
        self.shelf = shelf
        self.staged = staged
        self.source = source
        self.size = staged.nodes + staged.links
        self._load = shelf.net.load
        self._merger = Merger(staged.nodes)

    def at_once(self) -> Added:
        steps = [step for step, _ in self._steps()]

        def everything(edit: Edit) -> Added:
            self._widen(edit)
            added = sum((step(edit) for step in steps), Added())
            self._finish(edit, self._merger.handles.tolist())
            return added

        return self.shelf.amend(everything)

    def in_turns(self) -> Added:
        def begin(edit: Edit) -> None:
            self._widen(edit)
            unfinished = dict.fromkeys([*edit.net.unfinished_appends, self.source])
            edit.net = edit.net.but(unfinished_appends=tuple(unfinished))

        def turn(step: Step, edit: Edit) -> Added:
            self._check_load(edit)
            # Ranking after each batch could count a hub's neighbours again each time.
            edit.facts = unranked(edit.facts)
            return step(edit)

        added = Added()
        with progress("Adding to the network", self.size) as advance:
            self.shelf.amend(begin)
            for step, size in self._steps():
                added += self.shelf.amend(partial(turn, step))
                advance(size)
            self.shelf.amend(self._finish)
        return added

    def _steps(self) -> Iterator[tuple[Step, int]]:
        staged, merger = self.staged, self._merger
        for nodes in staged.node_batches():
            yield partial(merger.merge_nodes, nodes), len(nodes.ids)
        # Memberships go last: a group counts as stored only once its members are linked.
        for condition in (f"type <> '{MEMBER}'", f"type = '{MEMBER}'"):
            for links in staged.link_batches(BATCH, condition):
                yield partial(merger.merge_links, links), len(links.sources)
        features = staged.tidy.rows(
            "SELECT node, attribute, list(value) FROM features GROUP BY ALL"
        )
        while updates := list(islice(features, BATCH)):
            yield partial(merger.drop_old_attributes, updates), 0

    def _widen(self, edit: Edit) -> None:
        self._check_load(edit)
        edit.net = self.staged.describe(edit.net, labels_for(edit.net.name))

    def _finish(self, edit: Edit, changed: list[int] | None = None) -> None:
        self._check_load(edit)
        edit.facts = with_best_linked(edit.run, edit.net, edit.facts, changed)
        unfinished = (one for one in edit.net.unfinished_appends if one != self.source)
        edit.net = edit.net.but(unfinished_appends=tuple(unfinished))

    def _check_load(self, edit: Edit) -> None:
        if edit.net.load != self._load:
            raise InputError(f"The network {edit.net.name!r} was replaced meanwhile. Try again.")


def _check_fit(net: Description, tidy: Tidy) -> None:
    timed = bool(tidy.clock if tidy.first("FROM events LIMIT 1") else net.clock)
    apart = "Load them as a network of their own"
    for kind, stored, incoming, if_stored, if_incoming in [
        ("directed", net.directed, tidy.directed, "Give --directed", "Give --undirected"),
        ("two-mode", net.two_mode, tidy.two_mode, "Give --two-mode", apart),
        ("timed", bool(net.clock), timed, "Name their times with --time", "Give --time none"),
    ]:
        if stored != incoming:
            network, new = ("is", "are not") if stored else ("is not", "are")
            raise InputError(
                f"The network {net.name!r} {network} {kind}, but the new links {new}. Nothing was "
                f"added. {if_stored if stored else if_incoming}, or use --replace."
            )


def _link_to_earlier_members(shelf: DatabaseShelf, tidy: Tidy) -> None:
    """Where a stored group gains members, link them to those that the new rows leave out."""
    groups = [row[0] for row in tidy.rows("SELECT DISTINCT group_id FROM members")]
    if groups and shelf.net.group_label:
        query = statement("group_members", shelf.net)
        tidy.db.execute("CREATE TABLE earlier (group_id VARCHAR, id VARCHAR, time DOUBLE)")
        tidy.add("earlier", shelf.connection.stream(query, values(shelf.net, groups=groups)))
        tidy.db.execute(_EARLIER_MEMBERS)
