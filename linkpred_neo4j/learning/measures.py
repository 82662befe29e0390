"""Measures of accuracy. Where scores tie, each gives its mean over the orders of the tie."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkpred_neo4j.results import descending
from linkpred_neo4j.scoring.suggesting import Standing


class AtTop(NamedTuple):
    precision: float
    recall: float
    ndcg: float


def auc(links: Sequence[float], non_links: Sequence[float]) -> float:
    """Give the chance that a link scores above a non-link. A tie counts half.

    Example:
        >>> auc([2, 1], [1, 0])
        0.875
    """
    found, wrong = _tallies(links, non_links)
    below = len(non_links) - np.cumsum(wrong)
    return float(found @ (below + wrong / 2) / (len(links) * len(non_links)))


def average_precision(
    links: Sequence[float], non_links: Sequence[float], weight: float = 1.0
) -> float:
    """Give the mean, over the links, of the share of links among the pairs that score as high.

    Each non-link counts `weight` times.

    Example:
        >>> average_precision([2, 1], [1, 1, 0])
        0.75
    """
    found, wrong = _tallies(links, non_links)
    precision = np.cumsum(found) / np.cumsum(found + weight * wrong)
    return float(found @ precision / len(links))


def at_top(standings: Iterable[Standing], sought: int, top: int) -> AtTop:
    """Measure one node's list, given where those of its `sought` links that are in it stand.

    Precision is hits over `top`, however short the list, and recall is hits over `sought`.
    """
    hits = gain = 0.0
    for ahead, tied in standings:
        hits += max(min(top - ahead, tied), 0) / tied
        gain += _discounts(ahead, min(ahead + tied, top)) / tied
    return AtTop(hits / top, hits / sought, gain / _discounts(0, min(sought, top)))


def _discounts(start: int, stop: int) -> float:
    """Sum the discounts of these places in a list, which count from 0."""
    return float(np.sum(1 / np.log2(np.arange(start, stop) + 2)))


def _tallies(
    links: Sequence[float], non_links: Sequence[float]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Count the links and the non-links at each score, from the highest down."""
    levels, level = np.unique(list(map(descending, [*links, *non_links])), return_inverse=True)
    found, wrong = np.split(level, [len(links)])
    return np.bincount(found, minlength=len(levels)), np.bincount(wrong, minlength=len(levels))
