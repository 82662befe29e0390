"""Fits a model to the links that are visible in a scratch copy."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.learning.examples import History, gather
from linkpred_neo4j.learning.scratch import Scratch
from linkpred_neo4j.scoring.features import Recipe
from linkpred_neo4j.scoring.options import Options
from linkpred_neo4j.scoring.questions import trained_options
from linkpred_neo4j.storing.description import now

FEWEST_LINKS = 50
FEWEST_EXAMPLES = 10


class TooLittleError(InputError):
    """A network has too little in it to learn from."""


class Model(NamedTuple):
    """What `Shelf.save_model` keeps."""

    arrays: Mapping[str, Any]
    summary: Mapping[str, Any]


def fit(scratch: Scratch, metric: str, options: Options, seed: int) -> Model:
    """Fit a model, and keep it on the copy's shelf so that the copy can be scored with it."""
    if metric == "hierarchy":
        from linkpred_neo4j.learning.hierarchy import fit_hierarchy

        arrays, about = fit_hierarchy(scratch, seed), dict[str, Any]()
    else:
        arrays, about = _fit_trees(scratch, metric, seed)
    net = scratch.scorer.net
    summary = {"made": now(), "sides": list(scratch.sides), "wins": False, **about}
    summary["options"] = trained_options(net, options)
    scratch.scorer.shelf.save_model(net, metric, arrays, summary)
    return Model(arrays, summary)


def _fit_trees(scratch: Scratch, metric: str, seed: int) -> Model:
    from linkpred_neo4j.learning.trees import fit_trees, flatten

    random, history = np.random.default_rng(seed), History.of(scratch)
    recipe = Recipe.choose(metric, scratch.scorer.net, scratch.options, history and history.span)
    features, linked = gather(scratch, recipe, history, random)
    with progress("Growing trees"):
        trees = fit_trees(metric, features, linked, int(random.integers(2**31)))
    return Model(flatten(trees), recipe.summary())
