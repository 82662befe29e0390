"""A test set of the user's own: links to look for, and perhaps non-links to set against them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import counted, note
from linkpred_neo4j.learning.scratch import Scratch
from linkpred_neo4j.learning.splits import Pairs, Split, codes
from linkpred_neo4j.reading.network import read_marked_pairs
from linkpred_neo4j.scoring.pairs import Pair


@dataclass(frozen=True)
class Holdout:
    links: list[Pair]
    non_links: list[Pair]

    @classmethod
    def read(
        cls,
        holdout: object,
        negatives: object,
        header: bool | None,
        encoding: str | None,
        is_node: Callable[[str], bool],
    ) -> "Holdout":
        """Read the pairs. Where a column marks them, it decides which are links."""
        rows = read_marked_pairs(holdout, header=header, encoding=encoding, is_node=is_node)
        links = [(a, b) for a, b, is_link in rows if is_link is not False]
        non_links = [(a, b) for a, b, is_link in rows if is_link is False]
        if negatives is not None:
            rows = read_marked_pairs(negatives, header=header, encoding=encoding, is_node=is_node)
            non_links = [(a, b) for a, b, is_link in rows if not is_link]
            if not non_links:
                raise InputError("--negatives marks every pair as a link. Give the non-links.")
        if not links:
            raise InputError("--holdout marks every pair as a non-link. Give the links to find.")
        return cls(links, non_links)

    def split(self, scratch: Scratch) -> Split:
        """Find the pairs in a copy. Those that cannot be used are left out, and counted."""
        links = _known(scratch, self.links, "held-out link")
        if not self.non_links:
            return scratch.given_split(links)
        non_links = _known(scratch, self.non_links, "non-link")
        linked = np.isin(codes(non_links), codes(np.concatenate([scratch.pairs(), links])))
        if linked.all():
            raise InputError("Every given non-link is a link, or is held out. Check --negatives.")
        if linked.any():
            note(f"Left out {counted(linked.sum(), 'given non-link')}, as linked or held out.")
        return scratch.given_split(links, non_links[~linked])


def _known(scratch: Scratch, pairs: Sequence[Pair], what: str) -> Pairs:
    ends = zip(zip(*pairs, strict=True), scratch.sides, strict=True)
    keys = np.column_stack([scratch.keys_of(ids, side) for ids, side in ends])
    usable = (keys.min(axis=1) >= 0) & (keys[:, 0] != keys[:, 1])
    if not usable.all():
        source, target = pairs[int(usable.argmin())]
        example = f"such as {source[:60]!r} and {target[:60]!r}"
        if not usable.any():
            order = ", with the source side first" if scratch.tidy.two_mode else ""
            raise InputError(
                f"No {what} joins two nodes of the network ({example}). "
                f"Check that the ids are the network's{order}."
            )
        note(
            f"Left out {counted((~usable).sum(), what)} not between two nodes of the network, "
            f"{example}. To count unlinked nodes, load them with --nodes."
        )
    return keys.compress(usable, axis=0)
