"""Fits a model to the links that are visible in a scratch copy."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.learning.examples import gather
from linkpred_neo4j.learning.history import History
from linkpred_neo4j.learning.scratch import Scratch
from linkpred_neo4j.scoring.features import Recipe
from linkpred_neo4j.scoring.options import Options
from linkpred_neo4j.scoring.questions import trained_options
from linkpred_neo4j.storing.description import Description, now

FEWEST_EXAMPLES = 10
INSTEAD = "The other metrics need no training, and `evaluate` compares them."


class Model(NamedTuple):
    """What `Shelf.save_model` keeps."""

    arrays: Mapping[str, Any]
    summary: Mapping[str, Any]

    def for_original(self, scratch: Scratch, net: Description, options: Options) -> "Model":
        """Put back the names that the copy of `net` left out."""
        arrays, summary = dict(self.arrays), dict(self.summary)
        summary["options"] = trained_options(net, options)
        if "ids" in arrays:
            real = scratch.real_ids()
            arrays["ids"] = [real[int(id)] for id in arrays["ids"]]
        if "attributes" in summary:
            names = sorted(net.attributes)  # The copy numbers them in this order, from 1.
            summary["attributes"] = [names[int(number) - 1] for number in summary["attributes"]]
        return Model(arrays, summary)


def fit(scratch: Scratch, metric: str, seed: int) -> Model:
    """Fit a model, and keep it on the copy's shelf so that the copy can be scored with it.

    Raises:
        InputError: There is too little to learn from.
    """
    if metric == "hierarchy":
        from linkpred_neo4j.learning.hierarchy import fit_hierarchy

        arrays, about = Model(fit_hierarchy(scratch, seed), summary={})
    else:
        arrays, about = _fit_trees(scratch, metric, seed)
    net = scratch.scorer.net
    summary = {"made": now(), "sides": list(scratch.sides), "wins": False, **about}
    summary["options"] = trained_options(net, scratch.options)
    scratch.scorer.shelf.save_model(net, metric, arrays, summary)
    return Model(arrays, summary)


def _fit_trees(scratch: Scratch, metric: str, seed: int) -> Model:
    from linkpred_neo4j.learning.trees import fit_trees, flatten

    _require(len(scratch.pairs()), "links", metric)
    random, history = np.random.default_rng(seed), History.of(scratch)
    span = history.span if history else None
    recipe = Recipe.choose(metric, scratch.scorer.net, scratch.options, span)
    features, linked = gather(scratch, recipe, history, random)
    _require(linked.sum(), "hidden links that it could have found", metric)
    _require((~linked).sum(), "unlinked pairs", metric)
    with progress("Growing trees"):
        trees = fit_trees(metric, features, linked, int(random.integers(2**31)))
    return Model(flatten(trees), recipe.summary())


def _require(count: int, examples: str, metric: str) -> None:
    if count < FEWEST_EXAMPLES:
        raise InputError(
            f"The network is too small to learn from: {metric} needs at least {FEWEST_EXAMPLES} "
            f"{examples}, and has {count}. {INSTEAD}"
        )
