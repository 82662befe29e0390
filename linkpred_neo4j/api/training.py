"""The method that fits a model to a network."""

from typing import Unpack

from linkpred_neo4j.api.base import NetworkBase
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.results import Evaluation, Rows
from linkpred_neo4j.scoring.metrics import metric_named, metrics
from linkpred_neo4j.scoring.options import Options, ScoringOptions, check_seed


class Training(NetworkBase):
    def train(
        self, metric: str = "learned", *, seed: int = 0, **options: Unpack[ScoringOptions]
    ) -> Rows[Evaluation]:
        """Fit a model and store it. `learned` becomes the default if it beats the single metrics.

        The rows give its accuracy on held-out links, then that of the best single metric. Their
        `caption` says what the default now is. A model answers only under the scoring options
        that it was trained with.

        Args:
            metric: `learned` to rank a node's candidates, `learned_pairs` to judge given pairs,
                or `hierarchy`.

        Raises:
            InputError: The network is too small to learn from, or too large for `hierarchy`.
        """
        from linkpred_neo4j.learning import contest

        chosen = metric_named(metric)
        if chosen.family != "model":
            models = ", ".join(one.name for one in metrics().values() if one.family == "model")
            raise InputError(f"{chosen.name} needs no training. These are trained: {models}.")
        if chosen.name == "hierarchy":
            from linkpred_neo4j.learning.hierarchy import check_fits

            check_fits(self._shelf)
        return contest.train(self._shelf, chosen.name, Options.of(**options), check_seed(seed))
