"""Hides links in a scratch copy, and measures how well each metric finds them again."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import counted, progress
from linkpred_neo4j.learning import measures
from linkpred_neo4j.learning.effort import ALL_NON_LINKS
from linkpred_neo4j.learning.scratch import Scratch
from linkpred_neo4j.learning.splits import Pairs, Split, some
from linkpred_neo4j.learning.training import Model, fit
from linkpred_neo4j.results import Evaluation, Rows
from linkpred_neo4j.scoring.metrics import metric_named
from linkpred_neo4j.scoring.pairs import score_pairs
from linkpred_neo4j.scoring.suggesting import Ranking


class Measured(NamedTuple):
    """One metric on one split. `chance` is the precision of random guessing."""

    auc: float | None
    average_precision: float | None
    precision: float
    recall: float
    ndcg: float
    chance: float
    ms_per_node: float


@dataclass(frozen=True)
class Trial:
    """What every metric is asked about one split.

    Attributes:
        sought: For each node that is ranked for, the nodes that it should find.
        links: The hidden links that are scored against the `non_links`.
        non_link_weight: What a non-link counts for in average precision.
    """

    split: Split
    sought: dict[int, list[int]]
    links: Pairs
    non_links: Pairs
    non_link_weight: float

    @classmethod
    def of(cls, split: Split, sample: int, random: np.random.Generator) -> "Trial":
        """Take at most `sample` nodes, links and non-links, unless those are few or given."""
        everyone = split.by_source()
        nodes = some(np.array(list(everyone)), sample, random).tolist()
        sought = {node: everyone[node] for node in nodes}
        if split.negatives is not None:
            return cls(split, sought, split.sought, split.negatives, 1.0)
        free = split.count_non_links()
        links = some(split.sought, sample, random)
        if free <= max(ALL_NON_LINKS, sample):
            weight = len(links) / len(split.sought)
            return cls(split, sought, links, split.non_links(free, random), weight)
        return cls(split, sought, links, split.non_links(sample, random), len(links) / sample)


def evaluate(
    scratch: Scratch,
    metrics: Sequence[str],
    split_of: Callable[[np.random.Generator], Split],
    *,
    top: int = 10,
    repeats: int = 1,
    sample: int = 1000,
    seed: int = 0,
    tell: Callable[[str], None] = lambda message: None,
    keep: Callable[[Model], None] = lambda model: None,
) -> Rows[Evaluation]:
    """Give a row for each metric, in their order. Models are fitted afresh inside each split.

    Args:
        split_of: Makes a split, such as `lambda random: scratch.random_split(random, 0.1)`.
        tell: Is given a description of the first split and its sample.
        keep: Is given each model that is fitted.

    Raises:
        InputError: A split leaves no link visible, or has none to find.
    """
    found: dict[str, list[Measured]] = {metric: [] for metric in metrics}
    with progress("Evaluating", repeats * len(metrics)) as advance:
        for repeat, random in enumerate(np.random.default_rng(seed).spawn(repeats)):
            trial = Trial.of(split_of(random), sample, random)
            with scratch.hiding(trial.split):
                visible = len(scratch.pairs())
                if not (visible and trial.sought):
                    raise InputError(
                        f"There would be {counted(len(trial.split.hidden), 'link')} to find and "
                        f"{visible:,} to go by. Evaluating needs at least one of each."
                    )
                if not repeat:
                    tell(_described(trial, visible, repeats))
                for metric in metrics:
                    if metric_named(metric).family == "model":
                        keep(fit(scratch, metric, seed + repeat))
                    found[metric].append(_measure(scratch, trial, metric, top, advance))
    rows = [_summed_up(metric, each) for metric, each in found.items()]
    return Rows(Evaluation, rows, caption=_verdict(rows, top))


def _measure(
    scratch: Scratch, trial: Trial, metric: str, top: int, advance: Callable[[float], None]
) -> Measured:
    """Measure a metric while the trial's split is hidden. A model must be on the copy's shelf."""
    ranking = Ranking(scratch.scorer, metric, scratch.options, scratch.sides, top)
    sought = dict(
        zip(scratch.ids(trial.sought), map(scratch.ids, trial.sought.values()), strict=True)
    )
    list(ranking.standings(dict([next(iter(sought.items()))])))  # Planning a query is not timed.
    started, lists = perf_counter(), []
    for node, standings in ranking.standings(sought):
        lists.append(measures.at_top(standings.values(), len(sought[node]), top))
        advance(0.5 / len(sought))
    milliseconds = 1000 * (perf_counter() - started) / len(sought)
    precision, recall, ndcg = map(statistics.fmean, zip(*lists, strict=True))

    auc = average_precision = None
    if len(trial.non_links):
        links, non_links = scratch.id_pairs(trial.links), scratch.id_pairs(trial.non_links)
        pairs = links + non_links
        scores, _ = score_pairs(
            scratch.scorer,
            pairs,
            metric,
            scratch.options,
            scratch.sides,
            lambda done: advance(0.5 * done / len(pairs)),
        )
        right, wrong = ([scores.get(pair, 0.0) for pair in each] for each in (links, non_links))
        auc = measures.auc(right, wrong)
        average_precision = measures.average_precision(right, wrong, trial.non_link_weight)
    chance = _chance(scratch, trial, top)
    return Measured(auc, average_precision, precision, recall, ndcg, chance, milliseconds)


def merit(row: Evaluation) -> tuple[float, float]:
    """A sort key on which the best metric is the greatest."""
    return row.ndcg, row.auc or 0.0


def _chance(scratch: Scratch, trial: Trial, top: int) -> float:
    """Give the mean precision of lists drawn at random from the nodes that could be suggested."""
    candidates = len(trial.split.targets) - (not scratch.tidy.two_mode) - scratch.degrees()
    return statistics.fmean(
        len(sought) / max(candidates[node], top) for node, sought in trial.sought.items()
    )


def _summed_up(metric: str, repeats: Sequence[Measured]) -> Evaluation:
    means: dict[str, Any] = {}
    spreads: dict[str, Any] = {}
    for name, column in zip(Measured._fields, zip(*repeats, strict=True), strict=True):
        known = [value for value in column if value is not None]
        means[name] = statistics.fmean(known) if known else None
        if name not in ("chance", "ms_per_node"):
            spreads[f"{name}_spread"] = statistics.stdev(known) if known[1:] else None
    lift = means["precision"] / means.pop("chance")
    return Evaluation(metric, **means, **spreads, lift=lift)


def _described(trial: Trial, visible: int, repeats: int) -> str:
    split = trial.split
    nodes, free = len(np.unique(split.sought[:, 0])), split.count_non_links()
    parts = [
        f"Hiding {counted(len(split.hidden), 'link')} and keeping {visible:,}"
        + (f", {repeats} times over." if repeats > 1 else ".")
    ]
    if split.cut is not None:
        parts.append(f"Left out {counted(split.left_out, 'node')} with no link before the cut.")
    ranked = "all" if len(trial.sought) == nodes else f"a random {len(trial.sought):,} of the"
    parts.append(f"Ranking for {ranked} {counted(nodes, 'node')} with a hidden link.")
    if split.negatives is not None:
        parts.append("AUC sets the hidden links against the given non-links.")
    elif not free:
        parts.append("Every other pair is linked, so there is no AUC.")
    else:
        links = "the" if len(trial.links) == len(split.sought) else f"{len(trial.links):,} random"
        others = "all" if len(trial.non_links) == free else f"{len(trial.non_links):,} random"
        parts.append(f"AUC sets {links} hidden links against {others} non-links.")
    return " ".join(parts)


def _verdict(rows: Sequence[Evaluation], top: int) -> str:
    best = max(rows, key=merit)
    judge = max(rows, key=lambda row: (row.auc or 0.0, row is best))
    if not best.ndcg:
        aside = f" The best by AUC is {judge.metric} ({judge.auc:.3f})." if judge.auc else ""
        return f"No metric put a hidden link in a top {top}.{aside}"
    aside = "" if judge is best else f"For given pairs, {judge.metric} has the best AUC. "
    if judge.auc is not None and judge.auc < 0.55:
        aside = "No AUC is far above the 0.5 of guessing, so expect little. "
    return (
        f"{aside}Best for this network: {best.metric} "
        f"(NDCG@{top} {best.ndcg:.3f}, {best.lift:,.1f} times the hits of random guessing)."
    )
