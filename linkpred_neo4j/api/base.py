"""What every group of a network's methods shares."""

import unicodedata
from collections.abc import Iterable
from typing import Any, Literal

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.results import LoadReport
from linkpred_neo4j.scoring.pairs import check_distinct
from linkpred_neo4j.scoring.scorer import Node, Scorer
from linkpred_neo4j.storing.shelves import Shelf

Id = str | int
Side = Literal["source", "target"]

_SIDES = {None: None, "source": 0, "target": 1}


class NetworkBase:
    def __init__(self, shelf: Shelf, report: LoadReport | None = None) -> None:
        self.name = shelf.name
        #: What became of the rows, if this came from `load`.
        self.report = report
        self._shelf = shelf
        self._attached = shelf.net.attached
        self._scorer = Scorer(shelf)

    def __repr__(self) -> str:
        return f"<Network {self.name!r}>"

    @property
    def named(self) -> bool:
        """Whether the nodes have names besides their ids."""
        return self._shelf.net.named

    def _id(self, node: object) -> str:
        """Write an id as it is stored. Loading trims ids and composes their accents."""
        # Half a character cannot be sent to the server, nor can it be in an id.
        text = str(node).encode(errors="replace").decode()
        return text if self._attached else unicodedata.normalize("NFC", text.strip())

    def _ids(self, nodes: Iterable[object]) -> list[str]:
        """Flatten ids and lists of ids, and drop repeats."""
        return list(dict.fromkeys(self._id(one) for given in nodes for one in many(given)))

    def _read_pairs(
        self, pairs: object, header: bool | None = None, encoding: str | None = None
    ) -> list[tuple[str, str]]:
        from linkpred_neo4j.reading import read_pairs

        return list(read_pairs(pairs, header=header, encoding=encoding, is_node=self._is_node))

    def _is_node(self, id: str) -> bool:
        return bool(self._scorer.lookup([id]))

    def _side(self, side: Side | None) -> int | None:
        """Give a side's number, or None where it depends on the id."""
        if side not in _SIDES:
            raise InputError(f"--side must be source or target, not {side!r}.")
        if self._shelf.net.two_mode:
            return _SIDES[side]
        if side == "target":
            raise InputError(f"--side is for two-mode networks, and {self.name!r} is not one.")
        return 0

    def _sides(self, side: int, same_side: bool) -> tuple[int, int]:
        """Give the side of a node and that of its candidates."""
        return side, 1 - side if self._shelf.net.two_mode and not same_side else side

    def _node(self, node: Id, side: Side | None) -> Node:
        return self._scorer.find([self._id(node)], self._side(side))[self._id(node)]

    def _pair(
        self, source: Id, target: Id, side: Side | None = None, same_side: bool = False
    ) -> tuple[Node, Node]:
        first = self._node(source, side)
        sides = self._sides(first.side, same_side)
        check_distinct(first.id, self._id(target), sides)
        return first, self._scorer.find([self._id(target)], sides[1])[self._id(target)]


def many(given: Any) -> list[Any]:
    """Read an argument that is nothing, one value or several."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
