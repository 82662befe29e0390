"""Draws nodes, the links that exist and those that are predicted."""

import math
from collections import Counter
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path as Curve

from linkpred_neo4j.drawing import layout, style
from linkpred_neo4j.drawing.picture import Picture
from linkpred_neo4j.drawing.scene import Key, Link, Prediction, Scene
from linkpred_neo4j.results import cell_text
from linkpred_neo4j.storing.description import ATTRIBUTE

EVIDENCE_LISTED = 12
DASHES = (0, (3.5, 2))
# A straight predicted link would often lie on the very path that explains it.
CURVE = 0.2


class Look(NamedTuple):
    """What the legend calls a node, and its colour. Its shape is that of its side."""

    meaning: str
    colour: str
    side: int


class Stroke(NamedTuple):
    """A link's quadratic curve, as start, bend and end, and the corners of any arrowhead."""

    curve: layout.Points
    head: layout.Points


_MARKERS = "osD"


class GraphPicture(Picture):
    """`scene` holds the nodes, links and predictions that are drawn."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._labels = {key: style.label(name) for key, name in scene.names.items()}
        super().__init__(scene.title, " ".join(scene.remarks), self._labels.values())
        self._suggested = {one.target: one.row for one in scene.predictions if scene.focus}
        self._places = layout.ring(scene) if scene.focus else layout.spread(scene)
        degrees = Counter(key for link in scene.links for key in link)
        most = max(degrees.values(), default=1)
        self._radii = {
            key: 5.5 if scene.focus else 3 + 3.5 * math.sqrt(degrees[key] / most)
            for key in sorted(scene.names, key=lambda key: -degrees[key])
        }
        if scene.focus:
            self._radii[scene.focus] = 8
        self._size = 9 if scene.focus or len(scene.names) <= 60 else 7.5
        with style.styled(self._fonts):
            sizes = {
                key: (style.text_width(self._labels[key], self._size), self._size + 1)
                for key in self._radii
            }
        place_labels = layout.labels_outside if scene.focus else layout.labels_beside
        self._boxes = place_labels(self._places, self._radii, sizes)

    def html(self) -> str:
        number = {key: place for place, key in enumerate(self._places)}
        nodes = [
            {
                "text": self._labels[key],
                "box": self._boxes.get(key),
                "key": key.id,
                "name": self.scene.names[key],
                "place": place,
                "radius": self._radii[key],
                "side": key.side,
                "colour": self._look(key).colour,
            }
            for key, place in self._places.items()
        ]
        links = [self._link_for_page(link, number) for link in self.scene.links]
        predictions = [self._prediction_for_page(one, number) for one in self.scene.predictions]
        graph = {"nodes": nodes, "links": links, "predictions": predictions, "size": self._size}
        return self._page("graph.html", library=_d3(), graph=graph, looks=self._looks())

    def _link_for_page(
        self, link: Link, number: dict[Key, int], predicted: bool = False
    ) -> dict[str, Any]:
        curve, head = (points.round(1).tolist() for points in self._stroke(link, predicted))
        return {"from": number[link[0]], "to": number[link[1]], "curve": curve, "head": head}

    def _prediction_for_page(self, one: Prediction, number: dict[Key, int]) -> dict[str, Any]:
        rest = one.evidence[EVIDENCE_LISTED:]
        evidence = [
            [piece.via_name or piece.via, cell_text(piece.contribution), piece.note]
            for piece in one.evidence[:EVIDENCE_LISTED]
        ]
        if rest:
            total = sum(piece.contribution for piece in rest)
            evidence.append([f"{len(rest):,} more", cell_text(total), ""])
        paths = [(one.source, *route, one.target) for route in one.routes]
        return self._link_for_page((one.source, one.target), number, predicted=True) | {
            "score": cell_text(one.row.score),
            "metric": one.row.metric,
            "evidence": evidence,
            "paths": [
                [number[key] for key in path] for path in paths if number.keys() >= set(path)
            ],
        }

    def _look(self, key: Key) -> Look:
        scene, kind = self.scene, self.scene.kinds[key.side]
        if key == scene.focus:
            return Look(self._labels[key], style.BLUE, key.side)
        if key in self._suggested:
            return Look("suggestion", style.VERMILION, key.side)
        if key.side == ATTRIBUTE:
            return Look(kind, style.GREEN, key.side)
        if scene.focus:
            walked = any(route[1:] for one in scene.predictions for route in one.routes)
            kind = f"{kind} on a path" if walked else "shared neighbour"
        return Look(kind, style.YELLOW if key.side else style.SKY, key.side)

    def _looks(self) -> list[Look]:
        return list(dict.fromkeys(map(self._look, self._places)))

    def _stroke(self, link: Link, predicted: bool) -> Stroke:
        start, end = (np.array(self._places[key]) for key in link)
        curve = CURVE if predicted and not self.scene.focus else 0
        bend = (start + end) / 2 + (end - start)[::-1] * (curve, -curve)
        if self.scene.focus and start[0] * end[0] >= 0:
            # Along one side of the ring, a straight link would graze the nodes in between.
            bend[0] *= 1 - min(0.9, abs(start[1] - end[1]) / 300 + 0.15)
        head = []
        if self.scene.directed and all(key.side != ATTRIBUTE for key in link):
            along = (end - bend) / (np.linalg.norm(end - bend) or 1)
            tip, across = end - along * self._radii[link[1]], along[::-1] * (2.2, -2.2)
            head = [tip, tip - 6 * along + across, tip - 6 * along - across]
        return Stroke(np.array([start, bend, end]), np.array(head))

    def _draw(self) -> Figure:
        scene = self.scene
        points = np.array(list(self._places.values()) or [(0, 0)])
        figure, axes = style.sheet(points.min(axis=0) - 14, points.max(axis=0) + 14)
        # The more links there are, the fainter each must be for the picture to stay light.
        weight = min(1.0, max(0.2, (60 / max(len(scene.links), 1)) ** 0.35))
        self._draw_links(axes, scene.links, linewidths=weight, alpha=0.3 + 0.6 * weight)
        best = max((one.row.score for one in scene.predictions), default=1)
        self._draw_links(
            axes,
            [(one.source, one.target) for one in scene.predictions],
            predicted=True,
            linewidths=[0.8 + 1.2 * one.row.score / best for one in scene.predictions] or 1,
            linestyles=[DASHES],
        )
        handles = []
        for look in self._looks():
            keys = [key for key in self._places if self._look(key) == look]
            marker: dict[str, Any] = {"marker": _MARKERS[look.side], "color": look.colour}
            xs, ys = zip(*(self._places[key] for key in keys), strict=True)
            axes.scatter(
                xs,
                ys,
                [(self._radii[key] * (1.7 if look.side else 2)) ** 2 for key in keys],
                edgecolors=style.INK,
                linewidths=0.5,
                zorder=3,
                **marker,
            )
            handles.append(Line2D([], [], ls="", mec=style.INK, mew=0.5, ms=7, **marker))
        self._draw_labels(axes)
        left_out = len(self._places) - len(self._boxes)
        handles.append(Line2D([], [], color=style.GREY, lw=1))
        handles.append(Line2D([], [], color=style.VERMILION, lw=1.5, ls=DASHES))
        axes.legend(
            handles,
            [
                *(look.meaning for look in self._looks()),
                "link",
                "predicted link (wider: higher score)",
            ],
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            ncols=3 if len(handles) > 4 else 4,
            fontsize=8,
            title=f"No room to label {left_out} of the nodes" if left_out else None,
            title_fontsize=8,
        )
        return figure

    def _draw_links(
        self, axes: Axes, links: list[Link], predicted: bool = False, **pen: Any
    ) -> None:
        colour = style.VERMILION if predicted else style.GREY
        strokes = [self._stroke(link, predicted) for link in links]
        curves = [Curve(one.curve, [Curve.MOVETO, Curve.CURVE3, Curve.CURVE3]) for one in strokes]
        heads = [one.head for one in strokes if len(one.head)]
        axes.add_collection(PathCollection(curves, facecolors="none", edgecolors=colour, **pen))
        axes.add_collection(PolyCollection(heads, facecolors=colour, alpha=pen.get("alpha")))

    def _draw_labels(self, axes: Axes) -> None:
        backing = {"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 0.3}
        for key, box in self._boxes.items():
            x, y = box.middle
            written: dict[str, Any] = {"size": self._size, "va": "center_baseline"}
            axes.text(x, y, self._labels[key], ha="center", bbox=backing, **written)
            if row := self._suggested.get(key):
                axes.text(box.right + 8, y, cell_text(row.score), color=style.MUTED, **written)


def _d3() -> str:
    """Read D3 from mpld3, without importing that and with it pyplot."""
    script = distribution("mpld3").locate_file("mpld3/js/d3.v5.min.js")
    return Path(str(script)).read_text("utf-8")
