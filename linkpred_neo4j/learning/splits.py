"""A division of a network's links into those that stay visible and those to be found."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.int64]
# One row of two keys for each pair.
Pairs = NDArray[np.int64]
Seed = int | np.random.Generator

_KEY_BITS = 32


def codes(pairs: Pairs) -> Keys:
    """Give each pair one number, which is the same whichever end comes first."""
    found: Keys = pairs.min(axis=1) << _KEY_BITS | pairs.max(axis=1)
    return found


def both_ways(pairs: Pairs) -> Pairs:
    return np.unique(np.concatenate([pairs, pairs[:, ::-1]]), axis=0)


def some(rows: NDArray[np.int64], count: int, seed: Seed) -> NDArray[np.int64]:
    """Pick `count` of the rows at random, or all if there are no more. Their order is kept."""
    if len(rows) <= count:
        return rows
    return rows[np.sort(np.random.default_rng(seed).choice(len(rows), count, replace=False))]


@dataclass(frozen=True)
class Split:
    """Links to hide and then look for. Get one from a `Scratch`.

    Attributes:
        hidden: The pairs to be found, each once, smaller key first.
        sought: The same as (source, target), in each order in which a metric should find them:
            both, unless the network is two-mode or `--direction` is given.
        linked: The sorted `codes` of every pair that is visible or hidden by this split. Pairs
            that an outer split hides are not among them: here, nothing is known of those.
        sources: The nodes that take part, on the source side; `targets` likewise.
        cut: For a time split, the last time that stays visible.
        left_out: For a time split, how many nodes get their first link after the cut.
        negatives: Non-links that the user chose, ordered like `sought`.
    """

    hidden: Pairs
    sought: Pairs
    linked: Keys
    sources: Keys
    targets: Keys
    cut: float | None = None
    left_out: int = 0
    negatives: Pairs | None = None

    def by_source(self) -> dict[int, list[int]]:
        """Give each node that has a hidden link, with the nodes that it should find."""
        found = defaultdict(list)
        for source, target in self.sought.tolist():
            found[source].append(target)
        return dict(found)

    def count_non_links(self) -> int:
        """Count the (source, target) that `non_links` chooses from."""
        ends = np.divmod(self.linked, 1 << _KEY_BITS)
        inside = int((np.isin(ends[0], self.sources) & np.isin(ends[1], self.targets)).sum())
        pairs = len(self.sources) * len(self.targets)
        one_mode = np.array_equal(self.sources, self.targets)
        return pairs - len(self.sources) - 2 * inside if one_mode else pairs - inside

    def non_links(self, count: int, seed: Seed) -> Pairs:
        """Draw distinct (source, target) uniformly from those that are not `linked` either way.

        If there are no more than `count`, all are given.
        """
        random, width = np.random.default_rng(seed), len(self.targets)
        cells, free = len(self.sources) * width, self.count_non_links()
        # Enough draws on average; doubling ends, at the latest, with every cell drawn.
        draws = 2 * count * cells // max(free, 1) + 16
        while True:
            rows, columns = np.divmod(random.choice(cells, min(draws, cells), replace=False), width)
            pairs = np.column_stack([self.sources[rows], self.targets[columns]])
            pairs = pairs[(pairs[:, 0] != pairs[:, 1]) & ~np.isin(codes(pairs), self.linked)]
            if len(pairs) >= count or draws >= cells:
                return np.unique(pairs[:count], axis=0)
            draws *= 2
