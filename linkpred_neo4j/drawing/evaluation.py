"""Compares metrics: a panel for each measure, a bar for each metric."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from linkpred_neo4j.drawing import style
from linkpred_neo4j.drawing.picture import Picture
from linkpred_neo4j.results import Evaluation, Rows

MEASURES = {
    "auc": "AUC",
    "average_precision": "Average precision",
    "precision": "Precision",
    "recall": "Recall",
    "ndcg": "NDCG",
}


class EvaluationPicture(Picture):
    def __init__(self, rows: Rows[Evaluation]) -> None:
        self._rows = rows
        spread = any(getattr(row, f"{one}_spread") for row in rows for one in MEASURES)
        remarks = [
            rows.caption,
            "The best of each measure is darker.",
            "Whiskers show the spread, either side of the mean." if spread else "",
        ]
        caption = " ".join(filter(None, remarks))
        super().__init__("How well each metric finds hidden links", caption, [])

    def _draw(self) -> Figure:
        rows = self._rows
        figure = Figure((9.5, 0.7 + 0.27 * len(rows)), layout="constrained")
        panels = figure.subplots(1, len(MEASURES), sharey=True)
        for axes, measure in zip(panels, MEASURES, strict=True):
            self._draw_panel(axes, measure)
        panels[0].set_yticks(range(len(rows)), [row.metric for row in rows])
        panels[0].set_ylim(len(rows) - 0.4, -0.6)
        figure.draw_without_rendering()
        return figure

    def _draw_panel(self, axes: Axes, measure: str) -> None:
        bars = [
            (place, value, getattr(row, f"{measure}_spread") or 0.0)
            for place, row in enumerate(self._rows)
            if (value := getattr(row, measure)) is not None
        ]
        best = max((value for _, value, _ in bars), default=0)
        reach = max((value + spread for _, value, spread in bars), default=0) or 1
        for place, value, spread in bars:
            axes.barh(
                place,
                value,
                height=0.66,
                color=style.BLUE if value == best else style.SKY,
                xerr=spread or None,
                error_kw={"elinewidth": 0.8, "capsize": 2, "capthick": 0.8},
            )
            written = f"{value:.3f}" if reach >= 0.05 else f"{value:.4f}"
            axes.text(value + spread + reach * 0.04, place, written, size=7.5, va="center")
        axes.set_title(MEASURES[measure], size=9, loc="left")
        axes.set_xlim(0, reach * 1.4)
        ticks = MaxNLocator(3, steps=[1, 2, 5, 10]).tick_values(0, reach)
        axes.set_xticks([tick for tick in ticks if tick <= min(1, reach * 1.4)])
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(axis="x", labelsize=8)
        axes.tick_params(axis="y", length=0)
