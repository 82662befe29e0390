"""The shelf of a loaded network: records beside it in its database."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

from linkpred_neo4j.connection import Run
from linkpred_neo4j.storing.description import FORMAT, Description, Facts, check_format
from linkpred_neo4j.storing.shelves.base import Arrays, Shelf, dropped, with_model
from linkpred_neo4j.storing.statements import statement, values
from linkpred_neo4j.storing.trusts import Trust, read_trusts, stamp_trusts

T = TypeVar("T")


def stored_network(properties: Mapping[str, Any]) -> tuple[Description, Facts]:
    """Read the properties of a `LinkpredNetwork` node."""
    check_format(properties["format"], properties["name"])
    facts = {key.name: properties[key.name] for key in fields(Facts) if key.name in properties}
    return Description.from_json(properties["description"]), Facts(**facts)


@dataclass
class Edit:
    """A transaction that has locked a network, with the description and facts that it will save."""

    run: Run
    net: Description
    facts: Facts

    @classmethod
    def lock(cls, run: Run, name: str, *, reserve: bool = False) -> Self | None:
        """Wait for other writers. With `reserve`, a name that no network has is locked too."""
        query = statement("network", lock="name" if reserve else "network")
        for (stored,) in run(query, {"network": name}):
            if "format" in stored:
                return cls(run, *stored_network(stored))
        return None

    def save(self) -> None:
        net = self.net
        record = {"format": FORMAT, "description": net.to_json(), "revision": net.revision}
        record |= {"load": net.load, **vars(self.facts)}
        self.run(statement("save_network"), values(net, properties=record))


class DatabaseShelf(Shelf):
    def read(self) -> tuple[Description, Facts]:
        found = self.connection.read(statement("network", lock=None), {"network": self.name})
        if not (found and "format" in found[0][0]):
            raise dropped(self.name)
        net, facts = stored_network(found[0][0])
        self._net = net
        return net, facts

    def amend(self, change: Callable[[Edit], T]) -> T:
        """Make a change in one transaction, while other writers wait. It may be tried again."""

        def work(run: Run) -> tuple[Description, T]:
            edit = Edit.lock(run, self.name)
            if edit is None:
                raise dropped(self.name)
            before = edit.net, edit.facts
            result = change(edit)
            if (edit.net, edit.facts) != before:
                edit.save()
            return edit.net, result

        self._net, result = self.connection.transact(work)
        return result

    def save_survey(self, scanned: Description, found: Description, facts: Facts) -> None:
        def change(edit: Edit) -> None:
            count = edit.run(statement("count_relationships", edit.net))[0][0]
            if edit.net.revision == scanned.revision and count == facts.relationships:
                edit.net, edit.facts = found, facts

        self.amend(change)

    def dismiss(self, side: int, node: str, other_side: int, other: str) -> None:
        def change(edit: Edit) -> None:
            net, both = edit.net, [[side, node, other_side, other], [other_side, other, side, node]]
            edit.run(statement("dismiss"), values(net, dismissals=both))
            query = statement("withdraw_suggestions", net, source_side=side, target_side=other_side)
            edit.run(query, values(net, source=node, target=other))
            edit.net = net.but(dismissals=True)

        self.amend(change)

    def trusts(self) -> list[Trust]:
        return read_trusts(self.connection.read, self.name)

    def set_trusts(self, trusts: Sequence[Trust]) -> None:
        def change(edit: Edit) -> None:
            edit.run(statement("set_trust"), values(edit.net, trusts=list(map(list, trusts))))
            kept, changed = read_trusts(edit.run, self.name), {trust[:2] for trust in trusts}
            stamp_trusts(edit.run, edit.net, (trust for trust in kept if trust[:2] in changed))
            edit.net = edit.net.but(trusts=any(trust.weight < 1 for trust in kept))

        self.amend(change)

    def model(self, metric: str) -> Arrays:
        found = self.connection.read(statement("model"), values(self.net, metric=metric))
        return dict(found[0][0]) if found else {}

    def save_model(
        self, trained_on: Description, metric: str, arrays: Arrays, summary: Mapping[str, Any]
    ) -> None:
        def change(edit: Edit) -> None:
            edit.net = with_model(edit.net, trained_on, metric, summary)
            model = values(edit.net, metric=metric, arrays=arrays, format=FORMAT)
            edit.run(statement("save_model"), model)

        self.amend(change)
