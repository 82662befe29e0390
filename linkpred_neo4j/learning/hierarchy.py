"""Fits the model that `cypher/metrics/hierarchy.cypher` scores from."""

from typing import Any

import numpy as np

from linkpred_neo4j.feedback import note
from linkpred_neo4j.learning.dendrograms import check_size, sample_dendrograms
from linkpred_neo4j.learning.scratch import Scratch
from linkpred_neo4j.storing.shelves import Shelf
from linkpred_neo4j.storing.statements import statement, values


def check_fits(shelf: Shelf) -> None:
    """Refuse a network with too many nodes. Call this before copying it."""
    net, _ = shelf.read()
    queries = (statement("count_nodes", net, side=side) for side in net.sides)
    check_size(sum(shelf.connection.read(query, values(net))[0][0] for query in queries))


def fit_hierarchy(scratch: Scratch, seed: int) -> dict[str, Any]:
    """Sample dendrograms of the visible links, and give the arrays for `Shelf.save_model`.

    `ids` names the nodes as the copy does. Only who is linked counts: not direction, strengths
    or attributes.
    """
    keys = np.union1d(*(scratch.keys(side) for side in scratch.sides))
    sampled = sample_dendrograms(len(keys), np.searchsorted(keys, scratch.pairs()), seed=seed)
    if not sampled.converged:
        note(
            "hierarchy has not converged: the fit was still improving after its last round, so "
            "the scores are rougher than they could be."
        )
    return {
        "ids": scratch.ids(keys),
        # In a two-mode network, the target side's ids come after this many.
        "sources": len(scratch.keys(0)),
        "leaf": sampled.leaf.tolist(),
        "slot": sampled.slot.tolist(),
        "start": sampled.start.tolist(),
        "stop": sampled.end.tolist(),
        "probability": sampled.probability.tolist(),
    }
