"""How well each node's neighbours know each other, and how well they would by chance."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from linkpred_neo4j.auditing.graph import Flags, Floats, Graph, Integers


@dataclass(frozen=True)
class Triangles:
    """The links among each node's neighbours.

    Attributes:
        closed: How many there are.
        by_chance: How many there would be if all links were shuffled, keeping each node's degree.
        clustering: The share of the pairs of neighbours that are linked.
    """

    closed: Floats
    by_chance: Floats
    clustering: Floats

    @classmethod
    def of(cls, graph: Graph, without: Flags | None = None) -> Self:
        links = graph.adjacency.tocoo()
        nodes = len(graph.degree)
        ends, others = links.row, links.col
        if without is not None:
            kept = ~(without[ends] | without[others])
            ends, others = ends[kept], others[kept]
        degree = np.bincount(ends, minlength=nodes)
        spare = degree[others] - 1.0
        products = np.bincount(ends, spare, nodes) ** 2 - np.bincount(ends, spare**2, nodes)
        # Following links only towards the better-linked end keeps every list short, a hub's too.
        up = graph.standing[others] < graph.standing[ends]
        upward = csr_array((np.ones(up.sum(), np.int8), (ends[up], others[up])), shape=links.shape)
        closed = _count(upward.indptr, upward.indices)
        pairs = np.maximum(degree * (degree - 1) / 2, 1)
        return cls(closed, products / 2 / max(len(ends), 1), closed / pairs)

    def chance_limit(self, slack: float) -> Floats:
        """The most that chance explains: its mean times `slack`, and three standard deviations."""
        return np.asarray(slack * self.by_chance + 3 * np.sqrt(self.by_chance + 1))


@njit(cache=True)
def _count(starts: Integers, above: Integers) -> Floats:
    closed = np.zeros(len(starts) - 1)
    reached_from = np.full(len(closed), -1)
    for low in range(len(closed)):
        middles = above[starts[low] : starts[low + 1]]
        reached_from[middles] = low
        for middle in middles:
            for high in above[starts[middle] : starts[middle + 1]]:
                if reached_from[high] == low:
                    closed[low] += 1
                    closed[middle] += 1
                    closed[high] += 1
    return closed
