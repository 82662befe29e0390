"""Commands that compare the metrics on a network, and fit a model to it."""

from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from linkpred_neo4j.cli.app import Encoding, Header, Net, Output, command, metric_option
from linkpred_neo4j.cli.printing import show

if TYPE_CHECKING:
    from linkpred_neo4j.results import Evaluation, Rows

PANEL = "Measure and learn"


@command(PANEL)
def evaluate(
    net: Net,
    out: Output,
    scoring: dict[str, Any],
    metric: Annotated[
        list[str] | None, metric_option("What to measure. Repeatable.", "all that are quick")
    ] = None,
    top: Annotated[int, Option(help="Length of the lists for precision, recall and NDCG.")] = 10,
    hide: Annotated[
        float | None,
        Option(metavar="FRACTION", help="Hide this much at random.", show_default="0.1"),
    ] = None,
    after: Annotated[
        str | None, Option(metavar="TIME", help="Instead, hide all that came after this time.")
    ] = None,
    holdout: Annotated[Path | None, Option(help="Instead, look for this file's pairs.")] = None,
    negatives: Annotated[Path | None, Option(help="With --holdout, a file of non-links.")] = None,
    repeats: Annotated[
        int | None, Option(help="Splits to average.", show_default="up to 5, by size")
    ] = None,
    sample: Annotated[
        int | None,
        Option(help="Most nodes, links and non-links in a split.", show_default="up to 1000"),
    ] = None,
    seed: Annotated[int, Option(help="The same seed gives the same figures.")] = 0,
    plot: Annotated[Path | None, Option(help="Also draw the comparison to this file.")] = None,
    header: Header = None,
    encoding: Encoding = None,
) -> None:
    """Hide links in a copy of the network, and see which metric finds them best.

    Example: linkpred-neo4j evaluate --metric jaccard --metric katz --repeats 3
    """
    rows = net.evaluate(
        metric,
        top=top,
        hide=hide,
        after=after,
        holdout=holdout,
        negatives=negatives,
        repeats=repeats,
        sample=sample,
        seed=seed,
        plot=plot,
        header=header,
        encoding=encoding,
        **scoring,
    )
    _show(rows, out, top)


@command(PANEL)
def train(
    net: Net,
    out: Output,
    scoring: dict[str, Any],
    metric: Annotated[
        str, metric_option("The model: learned, learned_pairs or hierarchy.")
    ] = "learned",
    seed: Annotated[int, Option(help="The same seed gives the same model.")] = 0,
) -> None:
    """Fit a model to the network, and see whether it beats the single metrics.

    Example: linkpred-neo4j train --metric learned_pairs
    """
    _show(net.train(metric, seed=seed, **scoring), out)


def _show(rows: "Rows[Evaluation]", out: Output, top: int = 10) -> None:
    from linkpred_neo4j.results import Rows

    if out.format == "table":
        cells = [_cells(row, top) for row in rows]
        lines = Rows(
            SimpleNamespace, (SimpleNamespace(**one) for one in cells), caption=rows.caption
        )
        show(lines, out, table=list(cells[0]))
    else:
        show(rows, out)


def _cells(row: "Evaluation", top: int) -> dict[str, str]:
    """Put each spread beside its mean, and shorten the headings, so that a row fits a line."""
    headings = {
        "auc": "auc",
        "average_precision": "avg prec",
        "precision": f"prec@{top}",
        "recall": f"recall@{top}",
        "ndcg": f"ndcg@{top}",
    }
    cells = {"metric": row.metric}
    for field, heading in headings.items():
        mean, spread = getattr(row, field), getattr(row, f"{field}_spread")
        cells[heading] = "" if mean is None else f"{mean:.3f}"
        cells[heading] += "" if spread is None else "±" + f"{spread:.3f}".removeprefix("0")
    return cells | {"lift": f"{row.lift:5.1f}x", "ms/node": f"{row.ms_per_node:7.1f}"}
