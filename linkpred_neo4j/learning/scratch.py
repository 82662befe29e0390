"""An anonymous copy of a network in Neo4j, in which links can be hidden and scored.

    with scratch_copy(shelf, options) as scratch:
        split = scratch.random_split(seed, 0.1)
        with scratch.hiding(split):
            # Here the hidden pairs do not exist, and further splits can be made and hidden.
            pairs = scratch.id_pairs(split.sought)
            score_pairs(scratch.scorer, pairs, "jaccard", scratch.options, scratch.sides)

A node of the copy is a number, its key, from 0 in the order of side and id. Queries take and give
it as text: `scratch.ids(keys)` one way, `int(id)` the other.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, replace
from functools import partial

import numpy as np

from linkpred_neo4j.connection import Connection, Run, open_driver
from linkpred_neo4j.feedback import note, progress
from linkpred_neo4j.learning.splits import Keys, Pairs, Seed, Split, both_ways, codes, some
from linkpred_neo4j.reading import Tidy
from linkpred_neo4j.scoring.options import Options
from linkpred_neo4j.scoring.scorer import Scorer
from linkpred_neo4j.server import LocalServer
from linkpred_neo4j.storing import jobs
from linkpred_neo4j.storing.copying import copy_out
from linkpred_neo4j.storing.description import HAS, LINK, Description, Facts
from linkpred_neo4j.storing.loading import Writer, create_links
from linkpred_neo4j.storing.shelves import MemoryShelf, Shelf, Trust, stamp_trusts
from linkpred_neo4j.storing.staging import LINK_BATCH, Staged
from linkpred_neo4j.storing.statements import statement
from linkpred_neo4j.storing.survey import with_best_linked

LABELS = [f"LinkpredScratch{kind}" for kind in ("", "Target", "Attribute", "Group")]

_ANONYMISE = """
CREATE TABLE original_ids AS SELECT key, side, id FROM nodes;
UPDATE nodes SET id = lpad(key::VARCHAR, {width}, '0'), name = NULL, properties = NULL;
CREATE OR REPLACE TABLE features AS
SELECT node, attribute, dense_rank() OVER (ORDER BY value)::VARCHAR AS value FROM features;
DELETE FROM members;
"""
_PAIR = "least(source, target), greatest(source, target)"
# What Neo4j should hold, for nodes that meet a condition.
_CONTENT = f"""
SELECT source, target, type, time, weight FROM events
UNION ALL
SELECT source, target, type, NULL, 1 FROM staged_links WHERE type = '{HAS}' AND {{present}}
"""
_CHANGES = f"""
CREATE OR REPLACE TABLE changed AS
SELECT DISTINCT {_PAIR}
FROM ((FROM wanted EXCEPT ALL FROM written) UNION ALL (FROM written EXCEPT ALL FROM wanted))
"""


@contextmanager
def scratch_copy(shelf: Shelf, options: Options) -> Iterator["Scratch"]:
    """Copy a network, and delete the copy afterwards. After a kill, the next job deletes it.

    The copy of a loaded network lives beside it, and that of an attached graph on the local server.
    """
    net, _ = shelf.read()
    now = options.parameters(net)["now"]
    with ExitStack() as stack:
        directed = options.direction is not None
        tidy = stack.enter_context(copy_out(shelf, properties=False, directed=directed))
        tidy.db.execute("DELETE FROM events WHERE time > ?", [now])
        connection = shelf.connection
        if net.attached:
            note(
                "Working on a copy on the local server. It holds only the links, with their "
                "weights and times: no ids, names or properties. It is deleted afterwards."
            )
            login = LocalServer().start()
            driver = open_driver(login.uri, (login.user, login.password))
            local = Connection(driver, owned=True, timeout=connection.timeout)
            connection = stack.enter_context(closing(local))
        job = stack.enter_context(jobs.running(connection, "", LABELS))
        yield Scratch(job, tidy, net, options, shelf.trusts())


class Scratch:
    """A copy of a network. Everything here describes the part of it that is now visible.

    Trust carries over from the network; dismissals, groups and models do not. Attributes are
    numbered from 1, in the order of their names.

    Attributes:
        scorer: Scores the copy. `scorer.shelf` keeps models, and `scorer.net` describes it.
        options: The scoring options as they apply to the copy, whose link types are renamed and
            which has no events after `--as-of`. A model that is to be stored with the real network
            needs `trained_options` of the real options.
        sides: The sides of a source and of its candidates.
        tidy: The tables of the copy; `events` holds the visible events. Do not change them.
        nodes: How many nodes there are, linked or not.
    """

    def __init__(
        self, job: jobs.Job, tidy: Tidy, net: Description, options: Options, trusts: Sequence[Trust]
    ) -> None:
        self.tidy = tidy
        self.sides = (0, int(tidy.two_mode))
        self.nodes: int = tidy.first("SELECT count(*) FROM nodes")[0]
        self._job = job
        self._width = len(str(self.nodes))
        self._seen: str | None = None  # Under a time split, the table of nodes before the cut.
        self._writer: Writer | None = None

        tidy.db.execute(_ANONYMISE.format(width=self._width))
        rename = "UPDATE features SET attribute = list_position(?::VARCHAR[], attribute)"
        tidy.db.execute(rename, [sorted(tidy.attributes)])
        tidy.attributes = tuple(str(number + 1) for number in range(len(tidy.attributes)))
        types = {type: f"{LINK}_{number}" for number, type in enumerate(sorted(net.types))}
        tidy.db.execute(
            f"UPDATE events SET type = $2[list_position($1, coalesce(type, '{LINK}'))]",
            [list(types), list(types.values())],
        )
        self._types = tuple(types.values())
        self.options = replace(
            options,
            type_weight=tuple((types[type], weight) for type, weight in options.type_weight),
            as_of=options.as_of if options.half_life else None,
        )
        self._trusts = [
            one._replace(node=self.ids([key])[0])
            for side in net.sides
            for mine in [[one for one in trusts if one.side == side and one.weight < 1]]
            for one, key in zip(mine, self.keys_of([one.node for one in mine], side), strict=True)
            if key >= 0
        ]
        self._shelf = _CopyShelf(job.connection, self._write)
        self.scorer = Scorer(self._shelf)

    def ids(self, keys: Iterable[int]) -> list[str]:
        """Give the ids that queries know these nodes by. They sort as the real ids do."""
        return [f"{key:0{self._width}}" for key in keys]

    def id_pairs(self, pairs: Pairs) -> list[tuple[str, str]]:
        return list(zip(self.ids(pairs[:, 0]), self.ids(pairs[:, 1]), strict=True))

    def real_ids(self) -> list[str]:
        """Give each key's id in the real network. These never leave the client."""
        return [id for (id,) in self.tidy.rows("SELECT id FROM original_ids ORDER BY key")]

    def keys_of(self, real_ids: Sequence[str], side: int) -> Keys:
        """Give the keys of nodes of the real network, with -1 for an unknown one."""
        query = "SELECT id, key FROM original_ids WHERE side = ?"
        known = dict(self.tidy.rows(query, side)) if real_ids else {}
        return np.array([known.get(id, -1) for id in real_ids], np.int64)

    def keys(self, side: int = 0) -> Keys:
        """Give the nodes of a side. Under a time split, those are the ones seen before the cut."""
        query = f"SELECT key FROM nodes WHERE side = {side} AND {self._present('key')} ORDER BY key"
        return self._array(query)[:, 0]

    def pairs(self) -> Pairs:
        """Give each linked pair once, smaller key first, in order."""
        return self._array(f"SELECT DISTINCT {_PAIR} FROM events ORDER BY ALL")

    def attribute_links(self) -> Pairs:
        """Give each node with each of its attribute values, which are numbered after the nodes."""
        value = f"{self.nodes} + dense_rank() OVER (ORDER BY attribute, value) - 1"
        return self._array(f"SELECT node, {value} FROM features WHERE {self._present('node')}")

    def degrees(self) -> Keys:
        """Give, by key, how many nodes each is linked to or, with `--direction`, points to."""
        links = "SELECT DISTINCT source, target FROM events"
        ends = self._array(links)[:, 0] if self.options.direction else self.pairs().ravel()
        return np.bincount(ends, minlength=self.nodes)

    def random_split(self, seed: Seed, fraction: float) -> Split:
        """Choose a fraction of the pairs: at least one, but never all."""
        pairs = self.pairs()
        count = min(max(round(fraction * len(pairs)), 1), max(len(pairs) - 1, 0))
        hidden = some(pairs, count, seed)
        return self._split(self._events_of(hidden), pairs)

    def time_split(self, cut: float, until: float = float("inf")) -> Split:
        """Choose the pairs whose first event is after `cut`, and no later than `until`.

        Hiding it hides every event after the cut, and the nodes that have none before.
        """
        early = "SELECT source, target FROM events WHERE coalesce(time <= ?, true)"
        before, known = self._array(early, cut), self._array(early, until)
        seen = np.unique(before)
        new = known[np.isin(known, seen).all(axis=1) & ~np.isin(codes(known), codes(before))]
        split = self._split(new, self.pairs())
        return replace(
            split,
            sources=np.intersect1d(split.sources, seen),
            targets=np.intersect1d(split.targets, seen),
            cut=cut,
            left_out=len(np.unique(known)) - len(seen),
        )

    def given_split(self, links: Pairs, negatives: Pairs | None = None) -> Split:
        """Choose these links, which need not be in the network."""
        split = self._split(links, np.concatenate([self.pairs(), links]))
        return replace(split, negatives=None if negatives is None else self._ordered(negatives))

    @contextmanager
    def hiding(self, split: Split) -> Iterator["Scratch"]:
        """Take a split's pairs out, with all their directions, types and events, for a while.

        Models are set aside too, having seen those pairs; any that is stored meanwhile is dropped.
        """
        tidy, outer = self.tidy, self.tidy.scratch_name()
        tidy.db.execute(f"ALTER TABLE events RENAME TO {outer}")
        tidy.db.execute("CREATE OR REPLACE TABLE hiding (low BIGINT, high BIGINT)")
        tidy.add("hiding", split.hidden.tolist())
        tidy.db.execute(
            f"""
            CREATE TABLE events AS FROM {outer}
            ANTI JOIN hiding ON low = least(source, target) AND high = greatest(source, target)
            WHERE coalesce(time <= ?::DOUBLE, true)
            """,
            [split.cut],
        )
        before = self.options, self._seen
        if split.cut is not None:
            # Ages now count from the newest visible event.
            self.options, self._seen = replace(self.options, as_of=None), tidy.scratch_name()
            ends = "SELECT DISTINCT unnest([source, target]) FROM events"
            tidy.db.execute(f"CREATE TABLE {self._seen} AS {ends}")
        try:
            with self._shelf.changed():
                yield self
        finally:
            self.options, self._seen = before
            tidy.db.execute(f"DROP TABLE events; ALTER TABLE {outer} RENAME TO events")

    def _split(self, links: Pairs, linked: Pairs) -> Split:
        hidden = np.unique(np.sort(links, axis=1), axis=0)
        sources, targets = map(self.keys, self.sides)
        return Split(hidden, self._ordered(links), np.unique(codes(linked)), sources, targets)

    def _ordered(self, links: Pairs) -> Pairs:
        if self.tidy.two_mode:
            return np.unique(np.sort(links, axis=1), axis=0)
        return np.unique(links, axis=0) if self.options.direction else both_ways(links)

    def _events_of(self, pairs: Pairs) -> Pairs:
        links = self._array("SELECT DISTINCT source, target FROM events")
        return links[np.isin(codes(links), codes(pairs))]

    def _present(self, key: str) -> str:
        """Give SQL for whether a node exists yet."""
        return f"{key} IN (FROM {self._seen})" if self._seen else "true"

    def _array(self, query: str, *values: object) -> Pairs:
        columns = self.tidy.db.execute(query, values).fetchnumpy().values()
        return np.column_stack(list(columns)).astype(np.int64)

    def _write(self) -> tuple[Description, Facts]:
        """Make Neo4j hold what is visible: all of it at first, and later just what differs."""
        tidy, connection = self.tidy, self._job.connection
        if self._writer is None:
            self._writer = Writer(self._job, tidy, "memory")
            stamp_trusts(connection.write, self._writer.write()[0], self._trusts)
            tidy.db.execute(f"CREATE TABLE written AS {_CONTENT.format(present='true')}")
            staged = self._writer.staged
        else:
            staged = Staged(tidy)
        present = self._present("source")
        tidy.db.execute(f"CREATE TABLE wanted AS {_CONTENT.format(present=present)}; {_CHANGES}")
        writer, changed = self._writer, f"({_PAIR}) IN (FROM changed)"
        with progress("Hiding links"):
            stale = self._array(f"SELECT DISTINCT {_PAIR} FROM written WHERE {changed}")
            for start in range(0, len(stale), LINK_BATCH):
                ends = writer.handles[stale[start : start + LINK_BATCH]]
                self._job.step(writer.load, partial(_part, ends))
            wanted = f"{changed} AND (type <> '{HAS}' OR {present})"
            for links in staged.link_batches(condition=wanted):
                self._job.step(writer.load, partial(create_links, links, writer.handles))
        tidy.db.execute("DROP TABLE written; ALTER TABLE wanted RENAME TO written")

        net, facts = writer.summarise()
        net = net.but(name="scratch copy", types=self._types, trusts=bool(self._trusts))
        return net, with_best_linked(connection.write, net, facts)


def _part(ends: Pairs, run: Run) -> None:
    run(statement("part_pairs"), {"sources": ends[:, 0].tolist(), "targets": ends[:, 1].tolist()})


class _CopyShelf(MemoryShelf):
    """Brings Neo4j up to date when the copy is next looked at, so that no write is wasted."""

    def __init__(self, connection: Connection, write: Callable[[], tuple[Description, Facts]]):
        super().__init__(connection, Description("scratch copy", "memory", "", ()), Facts())
        self._write = write
        self._stale = True
        self._lock = threading.Lock()

    @property
    def net(self) -> Description:
        with self._lock:
            if self._stale:
                net, facts = self._write()
                self._net = replace(net, models=self._net.models).but(revision="")
                self._kept["facts"] = asdict(facts)
                self._stale = False
        return self._net

    @contextmanager
    def changed(self) -> Iterator[None]:
        """Hold other links for a while, and no models."""
        summaries, arrays = self._net.models, self._kept["models"]
        self._net, self._kept["models"], self._stale = self._net.but(models={}), {}, True
        try:
            yield
        finally:
            self._net, self._kept["models"] = self._net.but(models=summaries), arrays
            self._stale = True
