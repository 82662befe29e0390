"""Where nodes and their labels go. All lengths are in points, and nothing is left to chance."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from linkpred_neo4j.drawing.scene import Key, Scene

Point = tuple[float, float]
Points = NDArray[np.float64]

ROW = 19.0
GAP = 17.0
AREA_PER_NODE = 42.0**2
SMALLEST_SIDE = 400.0
# Where a label may go, across and up from its node, best first.
_WAYS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2


def ring(scene: Scene) -> dict[Key, Point]:
    """Put the focus at the top of an oval, its evidence down the left and its suggestions down
    the right. So no link crosses a node, and each label has a row of its own outside.
    """
    assert scene.focus
    suggested = [one.target for one in scene.predictions]
    # Evidence goes by its distance from the focus, then faces the suggestions that it leads to.
    depths: dict[Key, int] = {}
    ranks: dict[Key, list[int]] = {}
    for one in scene.predictions:
        for route in one.routes:
            for depth, key in enumerate(route):
                depths[key] = min(depth, depths.get(key, depth))
                ranks.setdefault(key, []).append(one.row.rank)
    evidence = [key for key in scene.names if key != scene.focus and key not in suggested]
    evidence.sort(key=lambda key: (depths[key], sum(ranks[key]) / len(ranks[key]), key))
    half_height = max(110.0, ROW * max(len(evidence), len(suggested)) / 1.5)
    half_width = max(140.0, 0.62 * half_height)
    places = {scene.focus: (0.0, half_height)}
    for hand, keys in ((-1, evidence), (1, suggested)):
        reach = min(0.75, 0.2 * (len(keys) - 1))
        for key, level in zip(keys, np.linspace(reach, -reach, len(keys)), strict=True):
            places[key] = (hand * half_width * math.sqrt(1 - level**2), half_height * level)
    return places


def spread(scene: Scene) -> dict[Key, Point]:
    """Lay out each component so that distances follow paths, and pack the components in rows."""
    keys = sorted(scene.names)
    number = {key: place for place, key in enumerate(keys)}
    graph: nx.Graph[int] = nx.empty_graph(len(keys))
    graph.add_edges_from((number[a], number[b]) for a, b in scene.links)
    graph.add_edges_from((number[one.source], number[one.target]) for one in scene.predictions)
    parts = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    area = max(AREA_PER_NODE, SMALLEST_SIDE**2 / max(len(keys), 20))
    shapes = [_component(graph, part, area) for part in parts]
    sizes = [shape.max(axis=0) + 2.5 * GAP for shape in shapes]
    widest = max([1.2 * math.sqrt(sum(size.prod() for size in sizes)), *(w for w, _ in sizes)])
    places: dict[Key, Point] = {}
    left = top = bottom = 0.0
    for part, shape, (width, height) in zip(parts, shapes, sizes, strict=True):
        if left + width > widest:
            left, top = 0.0, bottom
        places |= {keys[one]: (left + x, top - y) for one, (x, y) in zip(part, shape, strict=True)}
        left, bottom = left + width, min(bottom, top - height)
    return places


def _component(whole: "nx.Graph[int]", nodes: list[int], area: float) -> Points:
    if len(nodes) == 1:
        return np.zeros((1, 2))
    near = nx.to_numpy_array(whole, nodes) + np.eye(len(nodes))
    # A link is shorter the more neighbours its ends share, which draws communities together.
    shared, sizes = near @ near, near.sum(axis=0)
    lengths = near * (1.6 - shared / np.sqrt(np.outer(sizes, sizes)))
    graph = nx.from_numpy_array(lengths)
    distances = nx.floyd_warshall_numpy(graph)
    # Classical scaling gives a start that is not folded over itself.
    centring = np.eye(len(nodes)) - 1 / len(nodes)
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    start = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]))
    start += np.random.default_rng(0).normal(0, 0.05, start.shape)
    found = nx.kamada_kawai_layout(
        graph, {a: dict(enumerate(row)) for a, row in enumerate(distances)}, dict(enumerate(start))
    )
    points = np.array(list(found.values()))
    side = math.sqrt(area * len(nodes)) * (1 - 1 / math.sqrt(len(nodes) + 2))
    points = _apart(points * side / max(np.ptp(points, axis=0).mean(), 1e-9) * 1.15)
    points -= points.min(axis=0)
    return points


def _apart(points: Points) -> Points:
    """Push apart the nodes that are too close."""
    for _ in range(100):
        first, second = KDTree(points).query_pairs(GAP, output_type="ndarray").T
        between = points[first] - points[second] + 1e-6
        distance = np.linalg.norm(between, axis=1, keepdims=True)
        push = between / distance * (GAP - distance) * 0.4
        np.add.at(points, first, push)
        np.subtract.at(points, second, push)
    return points


def labels_outside(
    places: Mapping[Key, Point], radii: Mapping[Key, float], sizes: Mapping[Key, Point]
) -> dict[Key, Box]:
    """Label the nodes of a ring."""
    return {
        key: _spot((x, y), radii[key] + 4, sizes[key], (int(np.sign(x)), int(x == 0)))
        for key, (x, y) in places.items()
    }


def labels_beside(
    places: Mapping[Key, Point], radii: Mapping[Key, float], sizes: Mapping[Key, Point]
) -> dict[Key, Box]:
    """Give each label, in order, a free spot beside its node. One that finds none is left out."""
    taken = np.array(
        [(x - r, y - r, x + r, y + r) for key, (x, y) in places.items() for r in [radii[key]]]
    )
    boxes = {}
    for key, size in sizes.items():
        for way in _WAYS:
            box = _spot(places[key], radii[key] + 1.5, size, way)
            if not ((taken[:, :2] < box[2:]) & (taken[:, 2:] > box[:2])).all(axis=1).any():
                boxes[key] = box
                taken = np.vstack([taken, np.add(box, (-1.5, -0.5, 1.5, 0.5))])
                break
    return boxes


def _spot(place: Point, reach: float, size: Point, way: tuple[int, int]) -> Box:
    (x, y), (width, height), (across, up) = place, size, way
    left = x + across * (reach + width / 2) - width / 2
    bottom = y + up * (height / 2 + (0 if across else reach)) - height / 2
    return Box(left, bottom, left + width, bottom + height)
