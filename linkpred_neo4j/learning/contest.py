"""Measures a model against the single metrics on links that it has not seen, then keeps it."""

from dataclasses import replace

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import counted, note
from linkpred_neo4j.learning import effort
from linkpred_neo4j.learning.evaluation import evaluate, merit
from linkpred_neo4j.learning.examples import HIDDEN_FRACTION
from linkpred_neo4j.learning.history import History
from linkpred_neo4j.learning.scratch import Scratch, scratch_copy
from linkpred_neo4j.learning.splits import Split
from linkpred_neo4j.learning.training import INSTEAD, Model, fit
from linkpred_neo4j.results import Evaluation, Rows
from linkpred_neo4j.scoring.options import Options
from linkpred_neo4j.scoring.questions import applicable, default_metric
from linkpred_neo4j.storing.shelves import Shelf

FEWEST_LINKS = 50
# With fewer links than this, one split would leave the choice of the default to chance.
REPEATED_BELOW, REPEATS = 1_000, 3
# With more, the model that was measured is kept: it had more examples than it could use.
REFITTED_UP_TO = 50_000
# With times, the fraction of the links that come before those held out.
PAST = 0.8


def train(shelf: Shelf, metric: str, options: Options, seed: int) -> Rows[Evaluation]:
    """Store a model, and give its row and that of the best single metric."""
    net, _ = shelf.read()
    with scratch_copy(shelf, options) as scratch:
        links = len(scratch.pairs())
        if links < FEWEST_LINKS and metric != "hierarchy":
            raise InputError(
                f"The network {net.name!r} is too small to learn from: it has "
                f"{counted(links, 'linked pair')}, and {metric} needs {FEWEST_LINKS}. {INSTEAD}"
            )
        future = _future(scratch)
        rivals, sample = _rivals(scratch, future)
        fitted: list[Model] = []
        ranks = metric == "learned"
        own, *others = evaluate(
            scratch,
            [metric, *rivals],
            lambda random: future or scratch.random_split(random, HIDDEN_FRACTION),
            repeats=REPEATS if ranks and links < REPEATED_BELOW and not future else 1,
            sample=sample,
            seed=seed,
            tell=note,
            keep=fitted.append,
        )
        if links <= REFITTED_UP_TO or metric == "hierarchy":
            fitted.append(fit(scratch, metric, seed))
        arrays, summary = fitted[-1].for_original(scratch, net, options)

    best = max(others, key=merit if ranks else lambda row: row.auc or 0.0)
    wins = ranks and own.ndcg > best.ndcg
    shelf.save_model(net, metric, arrays, {**summary, "wins": wins})
    default = default_metric(shelf.net, options, scratch.sides)
    return Rows(Evaluation, [own, best], caption=_verdict(own, best, default))


def _future(scratch: Scratch) -> Split | None:
    """A model that learns from the past is judged on what came next."""
    history = History.of(scratch)
    split = history and scratch.time_split(history.time_at(PAST))
    return split if split and len(split.hidden) else None


def _rivals(scratch: Scratch, future: Split | None) -> tuple[list[str], int]:
    """Choose the single metrics and the sample that fit in a part of the time."""
    net = replace(scratch.scorer.net, models={})
    able = applicable(net, scratch.options, scratch.sides)
    budget = effort.BUDGET / 3
    plan = effort.plan(scratch, able, future, optional=True, repeats=1, sample=None, budget=budget)
    usual = default_metric(net, scratch.options, scratch.sides)
    if slow := [one.name for one in plan.too_slow if one.name != usual]:
        note(f"Not compared, as slow on a network of this size: {', '.join(slow)}.")
    return [one.name for one in able if one.name not in slow], plan.sample


def _verdict(own: Evaluation, best: Evaluation, default: str) -> str:
    if own.metric == "learned":
        figures = f"NDCG@10 is {own.ndcg:.3f}, against {best.ndcg:.3f}"
    else:
        figures = f"AUC is {own.auc or 0.5:.3f}, against {best.auc or 0.5:.3f}"
    outcome = f"The default is {default}; ask for {own.metric} with --metric."
    return (
        f"Stored {own.metric}. On held-out links its {figures} for the best single metric, "
        f"{best.metric}. {'It is now the default.' if default == own.metric else outcome}"
    )
