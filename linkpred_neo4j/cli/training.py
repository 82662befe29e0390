"""The command that fits a model to a network."""

from typing import Annotated, Any

from typer import Option

from linkpred_neo4j.cli.app import Net, Output, command
from linkpred_neo4j.cli.evaluating import PANEL, show_evaluation


@command(PANEL)
def train(
    net: Net,
    out: Output,
    scoring: dict[str, Any],
    metric: Annotated[
        str, Option("--metric", "-m", help="The model: learned, learned_pairs or hierarchy.")
    ] = "learned",
    seed: Annotated[int, Option(help="The same seed gives the same model.")] = 0,
) -> None:
    """Fit a model to the network, and see whether it beats the single metrics.

    Example: linkpred-neo4j train --metric learned_pairs
    """
    show_evaluation(net.train(metric, seed=seed, **scoring), out)
