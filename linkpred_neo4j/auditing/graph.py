"""The network as the checks of an audit read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from linkpred_neo4j.auditing.findings import Finding, Kind
from linkpred_neo4j.reading import Tidy

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class History(NamedTuple):
    """When events happened. The outer 1% are left out, so a mistyped date changes nothing."""

    start: float
    median: float
    end: float


@dataclass(frozen=True)
class Graph:
    """Each node's distinct neighbours in order, whatever the direction or type. Indexed by key."""

    tidy: Tidy
    ids: list[str]
    side: Integers
    adjacency: csr_array
    degree: Integers

    @classmethod
    def of(cls, tidy: Tidy) -> Self:
        nodes = tidy.db.execute("SELECT id, side FROM nodes ORDER BY key").fetchnumpy()
        ends = tidy.db.execute(
            "SELECT source, target FROM events WHERE source <> target"
            " UNION SELECT target, source FROM events WHERE source <> target"
        ).fetchnumpy()
        adjacency = csr_array(
            (np.ones(len(ends["source"]), np.int8), (ends["source"], ends["target"])),
            shape=(len(nodes["id"]),) * 2,
        )
        adjacency.sort_indices()
        degree = np.diff(adjacency.indptr).astype(np.int64)
        return cls(tidy, list(nodes["id"]), np.asarray(nodes["side"], np.int64), adjacency, degree)

    @cached_property
    def standing(self) -> Integers:
        """Each node's place, from 0, by most links and then by key."""
        return np.argsort(np.argsort(-self.degree, kind="stable"))

    @cached_property
    def side_sizes(self) -> Integers:
        """How many nodes of each side have a link."""
        return np.bincount(self.side[self.degree > 0])

    @cached_property
    def history(self) -> History | None:
        query = "SELECT quantile_disc(time, [0.01, 0.5, 0.99]) FROM events"
        [(times,)] = self.tidy.db.execute(query).fetchall()
        return History(*times) if times and times[0] < times[-1] else None

    def neighbors(self, key: int) -> Integers:
        starts = self.adjacency.indptr
        return np.asarray(self.adjacency.indices[starts[key] : starts[key + 1]])

    def finding(
        self, key: int, kind: Kind, reason: str, trust: float, other: int | None = None
    ) -> Finding:
        other_id = None if other is None else self.ids[other]
        return Finding(int(key), self.ids[key], int(self.side[key]), kind, reason, other_id, trust)
