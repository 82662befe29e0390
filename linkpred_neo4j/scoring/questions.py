"""Composes a query from a frame, a metric's file and the way this network is stepped through."""

from dataclasses import replace
from typing import Any, NamedTuple

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.scoring.features import LEARNED, Recipe, compose_features
from linkpred_neo4j.scoring.metrics import Metric, metric_named, metrics
from linkpred_neo4j.scoring.options import PLAIN, Options
from linkpred_neo4j.storing.description import HAS, Description, Shape
from linkpred_neo4j.storing.shelves import Shelf
from linkpred_neo4j.templates import parameters_in, render

PATHS_EXPLAINED = 10


class Question(NamedTuple):
    """Everything but the network and the nodes that decides a query's text."""

    frame: str
    # A name, a fallback, or None for the network's default.
    metric: str | Metric | None = None
    options: Options = PLAIN
    # The sides of the nodes that are asked about, and of their candidates.
    sides: tuple[int, int] = (0, 0)
    # Whether to say what a score is made of: the strongest few neighbours, or for pairs, all.
    explained: bool = False
    # Whether only the best $top are wanted.
    cut: bool = True
    # While a model is being trained, the features to work out.
    recipe: Recipe | None = None


class Composed(NamedTuple):
    text: str
    parameters: dict[str, Any]
    metric: Metric


def compose(
    shelf: Shelf,
    net: Description,
    question: Question,
    *,
    fresh: bool,
    bare: bool = False,
    printed: bool = False,
) -> Composed:
    """Give the query, with the parameters that do not depend on the nodes asked about.

    A query that is neither `fresh` nor `bare` assumes nothing, and so is right for any graph.
    """
    frame, _, options, sides, explained, cut, recipe = question
    given = options.parameters(net)
    metric = choose_metric(net, question)
    plain = not (options.strengths or options.direction)
    shape = Shape.of(net, fresh=fresh, bare=bare, plain=plain, as_of=options.as_of is not None)
    asked = frame == "pairs" or (frame == "features" and metric.name == "learned_pairs")
    # On a clean graph the strongest neighbours are simply the least linked, found after the cut.
    gathered = metric.family == "neighbours" and not (shape.countable and plain and not net.trusts)
    context: dict[str, Any] = {
        "frame": frame,
        "net": net,
        "shape": replace(shape, types=(HAS,), bare=False) if metric.attributes_only else shape,
        "metric": metric,
        "options": options,
        "ways": options.ways,
        "source_side": sides[0],
        "candidate_side": sides[1],
        "asked": asked,
        "cut": cut and not asked,
        "whole_ties": frame == "standing",
        "via": explained,
        "evidence": explained and (asked or gathered),
        "printed": printed,
    }
    if metric.name in LEARNED:
        recipe = recipe or Recipe.stored(metric.name, net.models[metric.name])
        context["features"] = compose_features(recipe, context)
        given |= context["features"].parameters
    text = render(f"frames/{frame if printed else 'answer'}", **context)
    given |= {"network": net.name, "load": net.load, "revision": net.revision}
    given |= {"paths": PATHS_EXPLAINED, **shelf.parameters(metric.name, sides)}
    used = {key: given[key] for key in parameters_in(text) if key in given}
    return Composed(text, used, metric)


def choose_metric(net: Description, question: Question) -> Metric:
    """Give the metric that was asked for, or the default, if it can apply."""
    if isinstance(question.metric, Metric):
        return question.metric
    options, sides = question.options, question.sides
    metric = metric_named(question.metric or default_metric(net, options, sides))
    if question.frame in ("top", "standing", "pairs") and (
        reason := objection(net, metric, options, sides)
    ):
        able = ", ".join(one.name for one in applicable(net, options, sides))
        raise InputError(f"{metric.name} {reason}. These metrics can be used: {able}.")
    return metric


def default_metric(net: Description, options: Options, sides: tuple[int, int]) -> str:
    learned = metrics().get("learned")
    wins = net.models.get("learned", {}).get("wins")
    if learned and wins and not objection(net, learned, options, sides):
        return learned.name
    return untrained_default(sides)


def untrained_default(sides: tuple[int, int]) -> str:
    return "resource_allocation" if sides[0] == sides[1] else "three_step_walk"


def applicable(net: Description, options: Options, sides: tuple[int, int]) -> list[Metric]:
    return [one for one in metrics().values() if not objection(net, one, options, sides)]


def objection(
    net: Description, metric: Metric, options: Options, sides: tuple[int, int]
) -> str | None:
    """Say why a metric cannot answer, if it cannot."""
    if metric.family == "neighbours" and sides[0] != sides[1]:
        return (
            "counts shared neighbours, and the two sides of a two-mode network have none "
            "(--same-side compares nodes of one side)"
        )
    if metric.odd_hops and net.two_mode and sides[0] == sides[1]:
        return (
            "takes three steps, which always cross to the other side, so --same-side cannot apply"
        )
    if metric.refuses_strengths and options.strengths:
        return "counts links, so it takes no --weighted, --type-weight or --half-life"
    if metric.family == "walks" and options.direction not in (None, "out"):
        return f"follows longer paths, and --direction {options.direction} is for two hops"
    if metric.family == "model":
        return _model_objection(net, metric, options, sides)
    return None


def _model_objection(
    net: Description, metric: Metric, options: Options, sides: tuple[int, int]
) -> str | None:
    model = net.models.get(metric.name)
    if model is None:
        return f"has not been trained on this network: run `train --metric {metric.name}`"
    if metric.name in LEARNED and not Recipe.stored(metric.name, model).gives(model["features"]):
        return "was trained on features that this release does not work out: train it again"
    if list(sides) != model["sides"]:
        return "was trained to suggest the target side to the source side"
    if trained_options(net, options) != model["options"]:
        return "was trained with other scoring options: train it again with these"
    return None


def trained_options(net: Description, options: Options) -> dict[str, Any]:
    """Give the options that a model depends on, in the form in which they are stored with it."""
    given = options.parameters(net)
    kept = {key: given[key] for key in ("typeWeight", "halfLife", "now", "maxDegree")}
    kept |= {"weighted": options.weighted, "direction": options.direction}
    return {key: value for key, value in kept.items() if value not in (None, False, {})}
