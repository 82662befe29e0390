"""Where to cut a network's past, so that a model learns from what came next."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linkpred_neo4j.learning.scratch import Scratch
from linkpred_neo4j.learning.splits import Split

# The fractions of the links that came before each cut, and how many more label it.
CUTS, WINDOW = (0.6, 0.7, 0.8, 0.9), 0.2
FEWEST_NEW_LINKS = 50

_FIRST_TIMES = """
SELECT min(time) AS first FROM events
GROUP BY least(source, target), greatest(source, target) HAVING first IS NOT NULL
"""


@dataclass(frozen=True)
class History:
    """The times at which pairs were first linked."""

    firsts: NDArray[np.float64]

    @classmethod
    def of(cls, scratch: Scratch) -> "History | None":
        """Give None unless the times set enough links apart from earlier ones to learn from.

        Nor are times of use if a stray late date makes every other event ancient.
        """
        history = cls(np.array([first for (first,) in scratch.tidy.rows(_FIRST_TIMES)]))
        if not len(history.firsts):
            return None
        newest, late = scratch.tidy.first("SELECT max(time), quantile_disc(time, 0.99) FROM events")
        if newest - late > history.span:
            return None
        later = scratch.time_split(history.time_at(CUTS[0]))
        return history if len(later.hidden) >= FEWEST_NEW_LINKS else None

    def time_at(self, fraction: float) -> float:
        return float(np.quantile(self.firsts, min(fraction, 1), method="lower"))

    @property
    def span(self) -> float:
        """The length of the history, taking no notice of a few wrong dates at either end."""
        return self.time_at(0.99) - self.time_at(0.01) or self.time_at(1) - self.time_at(0)

    def rounds(self, scratch: Scratch) -> list[Split]:
        """Split at each of the cuts after which there are new links to find."""
        windows = {self.time_at(cut): self.time_at(cut + WINDOW) for cut in CUTS}
        splits = (scratch.time_split(cut, until) for cut, until in windows.items())
        return [split for split in splits if len(split.hidden)]
