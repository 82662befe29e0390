"""The method that measures which metric suits a network."""

import os
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Unpack

from linkpred_neo4j.api.base import NetworkBase, many
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import note
from linkpred_neo4j.results import Evaluation, Rows
from linkpred_neo4j.scoring.metrics import Metric, metric_named
from linkpred_neo4j.scoring.options import Options, ScoringOptions, check_count, check_seed
from linkpred_neo4j.scoring.questions import Question, applicable, choose_metric
from linkpred_neo4j.times import format_time, parse_time

if TYPE_CHECKING:
    from linkpred_neo4j.learning.scratch import Scratch
    from linkpred_neo4j.learning.splits import Split

MOST_REPEATS = 1_000


class Evaluating(NetworkBase):
    def evaluate(
        self,
        metric: str | Sequence[str] | None = None,
        *,
        top: int = 10,
        hide: float | None = None,
        after: str | float | date | None = None,
        holdout: object = None,
        negatives: object = None,
        repeats: int | None = None,
        sample: int | None = None,
        seed: int = 0,
        plot: str | os.PathLike[str] | None = None,
        header: bool | None = None,
        encoding: str | None = None,
        **options: Unpack[ScoringOptions],
    ) -> Rows[Evaluation]:
        """Hide links in a copy of the network, and measure how well each metric finds them.

        The rows follow `metric`, or with none come best first. Their `caption` names the best.

        Args:
            metric: By default, all that apply and are quick enough for a network of this size.
                A model is trained afresh on the links that each split leaves visible.
            top: The length of the lists for precision, recall and NDCG.
            hide: The fraction of the linked pairs to hide at random; by default 0.1.
            after: Instead, hide all that happened after this time, and look for the new pairs.
            holdout: Instead, look for these pairs (a file, a table or a list), hiding any that
                are in the network. A column such as `set` or `label` may mark some as non-links.
            negatives: With `holdout`, the non-links for AUC and average precision.
            repeats: How many splits to average. By default up to 5 random ones, or 1 fixed one.
            sample: The most nodes, links and non-links to score in a split; by default up to 1,000.
            plot: Also draw the comparison to this file.
        """
        from linkpred_neo4j.learning import effort, evaluation
        from linkpred_neo4j.learning.holdouts import Holdout
        from linkpred_neo4j.learning.scratch import scratch_copy

        _check_split(hide, after, holdout, negatives)
        top, chosen = check_count("--top", top), Options.of(**options)
        repeats = None if repeats is None else check_count("--repeats", repeats, MOST_REPEATS)
        sample = None if sample is None else check_count("--sample", sample, 10**9)
        seed = check_seed(seed)
        if plot is not None:
            from linkpred_neo4j.drawing import check_format

            check_format(plot)
        names = many(metric)
        metrics, cut = self._metrics_to_evaluate(names, chosen), self._cut(after)
        given = None
        if holdout is not None:
            given = Holdout.read(holdout, negatives, header, encoding, self._is_node)

        with scratch_copy(self._shelf, chosen) as scratch:
            fixed = given.split(scratch) if given else _split_at(cut, scratch)
            repeats = repeats or (1 if fixed else None)
            plan = effort.plan(
                scratch, metrics, fixed, optional=not names, repeats=repeats, sample=sample
            )
            if plan.too_slow:
                slow = ", ".join(one.name for one in plan.too_slow)
                note(f"Left out as slow on a network of this size: {slow}. Name any with --metric.")
            rows = evaluation.evaluate(
                scratch,
                [one.name for one in plan.metrics],
                lambda random: fixed or scratch.random_split(random, hide or 0.1),
                top=top,
                repeats=plan.repeats,
                sample=plan.sample,
                seed=seed,
                tell=note,
            )
        if not names:
            rows.sort(key=evaluation.merit, reverse=True)
        if plot is not None:
            from linkpred_neo4j.drawing.evaluation import EvaluationPicture

            EvaluationPicture(rows).save(plot)
        return rows

    def _metrics_to_evaluate(self, names: Sequence[str], options: Options) -> list[Metric]:
        """Refuse what cannot apply now, before anything is copied."""
        (net, _), sides = self._shelf.read(), self._sides(0, same_side=False)
        options.parameters(net)
        metrics = list(dict.fromkeys(map(metric_named, names)))
        for metric in metrics:
            if metric.name == "hierarchy":
                from linkpred_neo4j.learning.hierarchy import check_fits

                check_fits(self._shelf)
            elif metric.family != "model":
                choose_metric(net, Question("top", metric.name, options, sides))
        return metrics or applicable(net, options, sides)

    def _cut(self, after: str | float | date | None) -> float | None:
        net = self._shelf.net
        if after is None:
            return None
        if not net.clock:
            raise InputError(
                f"--after needs times, and {net.name!r} has none. "
                f"{'Attach' if net.attached else 'Load'} it again with --time."
            )
        return parse_time(after, net.clock)


def _check_split(hide: float | None, after: object, holdout: object, negatives: object) -> None:
    if sum(way is not None for way in (hide, after, holdout)) > 1:
        raise InputError("--hide, --after and --holdout each choose the links to hide. Give one.")
    if negatives is not None and holdout is None:
        raise InputError("--negatives goes with --holdout, which names the links to look for.")
    if hide is not None and not 0 < hide < 1:
        raise InputError(f"--hide must be a fraction between 0 and 1, such as 0.1, not {hide}.")


def _split_at(cut: float | None, scratch: "Scratch") -> "Split | None":
    """Make a time split, if there is a cut, and refuse one that leaves nothing to find."""
    if cut is None:
        return None
    split, clock = scratch.time_split(cut), scratch.tidy.clock or "plain"
    if not len(split.hidden):
        times = scratch.tidy.first("SELECT min(time), max(time) FROM events")
        span = " to ".join(format_time(time, clock) for time in times if time is not None)
        raise InputError(
            f"No new link after {format_time(cut, clock)} joins two nodes that were linked by "
            f"then. Choose another --after: the times run from {span or 'nowhere'}."
        )
    return split
