"""Draws the scores of all pairs as a heat map."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from linkpred_neo4j.drawing import style
from linkpred_neo4j.drawing.picture import Picture
from linkpred_neo4j.drawing.scene import Table

# Up to this many rows and columns, each cell has room for its score.
MOST_NUMBERED = 20


class MatrixPicture(Picture):
    """`scores[i, j]` is the score of `rows[i]` with `columns[j]`; a node with itself has NaN."""

    def __init__(self, table: Table) -> None:
        scene, rows, columns = table.scene, table.rows, table.columns
        self._table = table
        links = {*scene.links, *(link[::-1] for link in scene.links if not scene.directed)}
        pairs, shape = [(a, b) for a in rows for b in columns], (len(rows), len(columns))
        linked = np.array([pair in links for pair in pairs], bool).reshape(shape)
        scores = np.reshape(
            [table.scores.get((a, b), np.nan if a == b else 0.0) for a, b in pairs], shape
        )
        likeness = linked + np.nan_to_num(
            scores / (max(table.scores.values(), default=0) or 1), nan=1
        )
        down = _clustered(likeness)
        across = down if rows == columns else _clustered(likeness.T)
        self.rows, self.columns = [rows[i] for i in down], [columns[i] for i in across]
        self.scores, self._linked = scores[np.ix_(down, across)], linked[np.ix_(down, across)]
        caption = " ".join(["Similar nodes are side by side.", *scene.remarks])
        super().__init__(scene.title, caption, map(style.label, scene.names.values()))

    def _darkest(self) -> float:
        """Linked pairs and a few hubs often score so high that the rest would have no colour."""
        positive = self.scores > 0
        for scores in (self.scores[positive & ~self._linked], self.scores[positive]):
            if scores.size:
                return float(np.quantile(scores, 0.99, method="higher"))
        return 1.0

    def _draw(self) -> Figure:
        scene, scores = self._table.scene, self.scores
        numbered = max(scores.shape) <= MOST_NUMBERED
        cell = 28 if numbered else max(8.5, 400 / max(scores.shape))
        height, width = (max(1, count) * cell for count in scores.shape)
        figure = Figure((width / 72, height / 72))
        axes = figure.add_axes((0, 0, 1, 1))
        highest = self._darkest()
        colours = colormaps["Blues"].with_extremes(bad=style.FAINT, under="white")
        mesh = axes.pcolormesh(
            *(np.arange(count + 1) - 0.5 for count in scores.shape[::-1]),
            scores,
            cmap=colours,
            vmin=highest * 1e-12,
            vmax=highest,
            edgecolors=style.FAINT if numbered else "none",
            linewidth=0.3,
        )
        ys, xs = np.nonzero(self._linked)
        corner = 0.32 if numbered else 0
        dot: dict[str, Any] = {
            "color": style.VERMILION,
            "marker": "o",
            "ls": "",
            "mec": "white",
            "mew": 0.5,
        }
        axes.plot(xs + corner, ys - corner, ms=4.5, scalex=False, scaley=False, **dot)
        for y, x in np.argwhere(scores > 0) if numbered else ():
            score = scores[y, x]
            ink = "white" if score > 0.6 * highest else style.INK
            text = f"{score:.0f}" if 10 <= score < 1e5 else f"{score:.2g}"
            size = 7.5 if len(text) <= 5 else 5.5
            axes.text(x, y, text, ha="center", va="center", size=size, color=ink)
        for axis, keys in ((axes.xaxis, self.columns), (axes.yaxis, self.rows)):
            axis.set_ticks(range(len(keys)), [style.label(scene.names[key]) for key in keys])
            for key, tick in zip(keys, axis.get_ticklabels(), strict=True):
                tick.set_fontweight("bold" if key == scene.focus else "normal")
        axes.invert_yaxis()
        axes.tick_params(
            length=0, labelsize=min(8.5, 0.82 * cell), labeltop=True, labelbottom=False
        )
        axes.tick_params(axis="x", labelrotation=90)
        axes.spines[:].set_color(style.GREY)
        tall = min(180, max(height, 80)) / height
        bar = figure.add_axes((1 + 12 / width, 1 - tall, 10 / width, tall))
        beyond = np.nanmax(scores, initial=0) > highest
        figure.colorbar(mesh, bar, label=self._table.metric, extend="max" if beyond else "neither")
        bar.tick_params(labelsize=8)
        legend = [Line2D([], [], ms=5.5, label="already linked", **dot)]
        axes.legend(handles=legend, loc="upper right", bbox_to_anchor=(1, 0), fontsize=8)
        return figure


def _clustered(rows: NDArray[np.float64]) -> list[int]:
    """Order rows so that those that are alike are neighbours."""
    if min(rows.shape) < 2:
        return list(range(len(rows)))
    distances = np.nan_to_num(pdist(rows, "cosine"), nan=1.0)
    return list(
        hierarchy.leaves_list(hierarchy.linkage(distances, "average", optimal_ordering=True))
    )
