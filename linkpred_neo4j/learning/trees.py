"""Fits boosted trees, and lays them out as the flat lists that Cypher walks."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

_COMMON = {"max_features": 0.3, "l2_regularization": 10, "max_bins": 63, "early_stopping": False}
# Serving walks every tree to the greatest depth for every candidate, so a ranking has fewer.
_SETTINGS = {
    "learned": {"max_iter": 60, "learning_rate": 0.14, "max_depth": 5, "min_samples_leaf": 50},
    "learned_pairs": {
        "max_iter": 400,
        "learning_rate": 0.04,
        "max_depth": 6,
        "max_leaf_nodes": 15,
        "min_samples_leaf": 20,
    },
}


def fit_trees(
    metric: str, features: NDArray[np.float32], labels: NDArray[np.bool_], seed: int
) -> HistGradientBoostingClassifier:
    """Fit in single precision, so that no tree splits on the rounding error of a sum."""
    settings = _COMMON | _SETTINGS[metric]
    # A small network has too few examples to fill leaves of the usual size.
    settings["min_samples_leaf"] = min(settings["min_samples_leaf"], max(3, len(labels) // 50))
    # OpenMP's threads wait for each other by spinning, which is very slow beside a busy server.
    with threadpool_limits(1, "openmp"):
        return HistGradientBoostingClassifier(random_state=seed, **settings).fit(features, labels)


def flatten(model: HistGradientBoostingClassifier) -> dict[str, list[Any]]:
    """Give the lists that `boosted_trees` in `cypher/parts/models.cypher` reads.

    Node i goes to `lefts[i]`, or to the node after that if feature `tests[i]` is above
    `thresholds[i]`. `logOdds` holds a leaf's value, and for other nodes the mean of those below.
    """
    flat: dict[str, list[Any]] = {
        name: [] for name in ("roots", "tests", "thresholds", "lefts", "logOdds")
    }
    depth, baseline = 1, model._baseline_prediction.item()
    for (tree,) in model._predictors:
        root, order, means = len(flat["lefts"]), [0], _means(tree.nodes)
        for place, index in enumerate(order):  # Breadth first: the list grows as it is read.
            node = tree.nodes[index]
            leaf = bool(node["is_leaf"])
            flat["tests"].append(0 if leaf else int(node["feature_idx"]))
            flat["thresholds"].append(sys.float_info.max if leaf else _edge(node["num_threshold"]))
            flat["lefts"].append(root + (place if leaf else len(order)))
            flat["logOdds"].append(float(means[index]) + (0.0 if root else baseline))
            order += [] if leaf else [node["left"], node["right"]]
        flat["roots"].append(root)
        depth = max(depth, int(tree.get_max_depth()))
    return flat | {"levels": list(range(1, depth + 1))}


def _means(nodes: NDArray[Any]) -> NDArray[np.float64]:
    means: NDArray[np.float64] = nodes["value"].copy()
    for index in np.flatnonzero(nodes["is_leaf"] == 0)[::-1]:  # Children follow their parent.
        children = [nodes["left"][index], nodes["right"][index]]
        means[index] = np.average(means[children], weights=nodes["count"][children])
    return means


def _edge(threshold: np.float64) -> float:
    """Give the greatest double that is still at most `threshold` once rounded to a single."""
    low = np.float32(threshold)
    if low > threshold:
        low = np.nextafter(low, np.float32(-np.inf))
    halfway = (float(low) + float(np.nextafter(low, np.float32(np.inf)))) / 2
    return halfway if np.float32(halfway) == low else float(np.nextafter(halfway, -np.inf))
