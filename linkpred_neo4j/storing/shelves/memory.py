"""A shelf that is one JSON-like document, which queries are given as parameters."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from linkpred_neo4j.connection import Connection
from linkpred_neo4j.storing.description import SOURCE, TARGET, Description, Facts, token
from linkpred_neo4j.storing.shelves.base import Arrays, Shelf, with_model
from linkpred_neo4j.storing.trusts import Trust, stamp_trusts

Document = dict[str, Any]


def new_document(facts: Facts) -> Document:
    return {"facts": asdict(facts), "dismissals": [], "trusts": [], "models": {}}


class MemoryShelf(Shelf):
    def __init__(self, connection: Connection, net: Description, facts: Facts) -> None:
        super().__init__(connection, net)
        self._kept = new_document(facts)

    def read(self) -> tuple[Description, Facts]:
        return self.net, Facts(**self._kept["facts"])

    def save_survey(self, scanned: Description, found: Description, facts: Facts) -> None:
        with self._changing() as net:
            if net.revision == scanned.revision:
                self._net, self._kept["facts"] = found, asdict(facts)

    def dismiss(self, side: int, node: str, other_side: int, other: str) -> None:
        with self._changing() as net:
            both = [side, node, other_side, other], [other_side, other, side, node]
            self._kept["dismissals"] += [row for row in both if row not in self._kept["dismissals"]]
            self._net = net.but(dismissals=True)

    def trusts(self) -> list[Trust]:
        self.read()
        return [Trust(*row) for row in self._kept["trusts"]]

    def set_trusts(self, trusts: Sequence[Trust]) -> None:
        with self._changing() as net:
            kept = {trust[:2]: trust for trust in self.trusts()}
            for trust in trusts:
                if trust.set_by == "user" or kept.get(trust[:2], trust).set_by != "user":
                    kept[trust[:2]] = trust
            if not net.attached:
                stamp_trusts(self.connection.write, net, kept.values())
            self._kept["trusts"] = list(kept.values())
            self._net = net.but(trusts=any(trust.weight < 1 for trust in kept.values()))

    def model(self, metric: str) -> Arrays:
        return dict(self._kept["models"].get(metric, {}))

    def save_model(
        self, trained_on: Description, metric: str, arrays: Arrays, summary: Mapping[str, Any]
    ) -> None:
        with self._changing() as net:
            self._net = with_model(net, trained_on, metric, summary)
            self._kept["models"][metric] = dict(arrays)

    def parameters(self, metric: str, sides: tuple[int, int]) -> dict[str, Any]:
        trusts = self.trusts()
        trust = [{t.node: t.weight for t in trusts if t.side == side} for side in (SOURCE, TARGET)]
        dismissed: dict[str, list[str]] = {}
        for side, node, other_side, other in self._kept["dismissals"]:
            if (side, other_side) == sides:
                dismissed.setdefault(node, []).append(other)
        more = {"dismissed": dismissed, "trust": trust, "model": self.model(metric)}
        return {**self._kept["facts"], **more}

    @contextmanager
    def _changing(self) -> Iterator[Description]:
        """Give the latest description, for a block that changes `_net` and `_kept`."""
        yield self.net
        # Parameters are cached by revision, so any change needs a new one.
        self._net = replace(self._net, revision=token())
