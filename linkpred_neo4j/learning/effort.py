"""Fits an evaluation to about a minute. It goes by the network's size, never by the clock, so the
same seed gives the same table on any machine.

Work is counted in steps along a link, of which two cores take a few million a second.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkpred_neo4j.learning.scratch import Scratch
from linkpred_neo4j.learning.splits import Split
from linkpred_neo4j.scoring.metrics import Metric
from linkpred_neo4j.scoring.questions import untrained_default

BUDGET = 450e6
# The (repeats, sample) to try, from the most thorough down.
CHOICES = ((5, 1000), (3, 1000), (3, 500), (3, 300), (1, 1000), (1, 500), (1, 300), (1, 200))
# For metrics that cannot be left out, and are too slow for any of those.
LAST_RESORT = (1, 100)
# Up to this many (source, target), a network is judged on all its non-links.
ALL_NON_LINKS = 20_000

_STEPS_PER_QUESTION = 600
_STEPS_PER_CANDIDATE = 6
_STEPS_TO_HIDE = 40  # For each link of the network: a tenth are deleted, and as many put back.


class Plan(NamedTuple):
    metrics: list[Metric]
    repeats: int
    sample: int
    too_slow: list[Metric]


def plan(
    scratch: Scratch,
    metrics: Sequence[Metric],
    fixed: Split | None = None,
    *,
    optional: bool,
    repeats: int | None,
    sample: int | None,
    budget: float = BUDGET,
) -> Plan:
    """Choose whichever of `repeats` and `sample` is not given.

    If the metrics are `optional`, leave out the dearest until the least choice is affordable, but
    never the one that `suggest` starts with.
    """
    costs = _Costs(scratch, fixed)
    first = untrained_default(scratch.sides)

    def dearness(metric: Metric) -> tuple[bool, float, bool]:
        return metric.name != first, costs.total([metric], *CHOICES[-1]), metric.simple_paths

    kept = sorted(metrics, key=dearness)
    while optional and kept[1:] and costs.total(kept, *CHOICES[-1]) > budget:
        kept.pop()
    # More repeats than would be chosen are meant to take longer, not to thin the sample.
    choices = [
        (min(repeats or times, times), sample or size) for times, size in (*CHOICES, LAST_RESORT)
    ]
    # One fit of each model has to be made whatever the sample is.
    budget += sum(map(costs.fitting, kept))
    times, size = next((one for one in choices if costs.total(kept, *one) <= budget), choices[-1])
    too_slow = [one for one in metrics if one not in kept]
    return Plan([one for one in metrics if one in kept], repeats or times, size, too_slow)


class _Costs:
    def __init__(self, scratch: Scratch, fixed: Split | None) -> None:
        # The user's own links and non-links are all scored, whatever the sample.
        self.given = 0
        if fixed and fixed.negatives is not None:
            self.given = len(fixed.sought) + len(fixed.negatives)
        options, pairs = scratch.options, scratch.pairs()
        ends = np.concatenate([pairs, scratch.attribute_links()])
        tails, heads = ends.ravel(), ends[:, ::-1].ravel()
        degree = np.bincount(tails, minlength=scratch.nodes)
        passable = degree[heads] <= (options.max_degree or len(tails))
        sources = scratch.keys()
        # Well-linked nodes are the likelier to have a hidden link.
        chance = 1 - 0.9 ** degree[sources] + 1e-9
        # The steps of each hop from a typical node. Walks that meet go on as one.
        self.hops, walks = [], degree.astype(float)
        for _ in range(max(options.max_length, 3)):
            self.hops.append(float(np.average(walks[sources], weights=chance)))
            onward = np.bincount(tails, walks[heads] * passable, len(degree))
            walks = len(tails) * onward / (onward + len(tails) + 1)
        self.options, self.links, self.nodes = options, len(pairs), scratch.nodes
        self.sources = len(sources)
        self.cells = self.sources * len(scratch.keys(scratch.sides[1]))
        # Setting repeats aside or reading a weight takes as long as the step; ageing takes longer.
        self.factor = 1.0 + scratch.tidy.directed + options.strengths
        if options.timed:
            events = scratch.tidy.first("SELECT count(*) FROM events")[0]
            self.factor += 2 * events / max(self.links, 1)

    def total(self, metrics: Sequence[Metric], repeats: int, sample: int) -> float:
        each = sum(self._round(one, sample) + self.fitting(one) for one in metrics)
        return repeats * each + (repeats - 1) * self.links * _STEPS_TO_HIDE

    def fitting(self, metric: Metric) -> float:
        if metric.family != "model":
            return 0.0
        if metric.name == "hierarchy":
            return 20e6 + 1e5 * self.nodes
        return 20e6 + 5000 * self._walk(3)

    def _round(self, metric: Metric, sample: int) -> float:
        ranked = min(sample, self.sources, self.links / 5 + 1)
        small = self.cells <= ALL_NON_LINKS
        pairs = self.given or min(sample, self.links / 5) + (self.cells if small else sample)
        sources = pairs if metric.simple_paths else min(pairs, self.sources)
        if metric.family == "degrees":
            scan = self.factor * self.links * 2 if self.options.strengths else 0
            everyone = self.nodes if self.options.timed or self.options.direction else 0
            return ranked * (_STEPS_PER_QUESTION + scan + everyone) + pairs * self._walk(1) / 10
        if metric.family == "model":
            return (ranked + sources) * (self._walk(3) + 60_000)
        hops = 2 if metric.family == "neighbours" else 3
        if metric.family == "walks" and not (metric.odd_hops or metric.simple_paths):
            hops = self.options.max_length
        # A search for the nearest stops early, and a pair's last hop only goes to its target.
        reach = min(hops, 2) if metric.breaks_ties else hops
        candidates = min(self.nodes, self.hops[reach - 1])
        return (
            ranked * (self._walk(reach) + candidates * _STEPS_PER_CANDIDATE)
            + sources * self._walk(hops - 1)
            + pairs * self.factor * self.hops[hops > 2]
        )

    def _walk(self, hops: int) -> float:
        return _STEPS_PER_QUESTION + self.factor * sum(self.hops[:hops])
