"""Where a network's description, dismissals, trust and models are kept.

A loaded network keeps them in its database. An attached graph keeps them in a file on the client,
so that it needs only read access. A scratch copy keeps them in memory.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, NamedTuple

from linkpred_neo4j.connection import Connection, Run
from linkpred_neo4j.errors import InputError, NotFoundError
from linkpred_neo4j.output import write_text
from linkpred_neo4j.storing.description import FORMAT, Description, Facts, check_format
from linkpred_neo4j.storing.statements import statement, values

Arrays = Mapping[str, Any]


class Trust(NamedTuple):
    side: int
    node: str
    weight: float
    set_by: str  # "user" or "audit"


class Shelf(ABC):
    def __init__(self, connection: Connection, net: Description) -> None:
        self.connection = connection
        self.name = net.name
        self._net = net

    @property
    def net(self) -> Description:
        """The description as last seen. Every answer shows whether it is still the latest."""
        return self._net

    @abstractmethod
    def read(self) -> tuple[Description, Facts]:
        """Fetch the latest description and facts."""

    @abstractmethod
    def save_survey(self, found: Description, facts: Facts) -> None:
        """Keep what a scan found, unless the network changed meanwhile."""

    @abstractmethod
    def dismiss(self, side: int, node: str, other_side: int, other: str) -> None:
        """Keep each of two nodes out of the other's suggestions."""

    @abstractmethod
    def trusts(self) -> list[Trust]: ...

    @abstractmethod
    def set_trusts(self, trusts: Sequence[Trust]) -> None:
        """Keep trusts. One that the user set is only ever overwritten by the user."""

    @abstractmethod
    def model(self, metric: str) -> Arrays: ...

    @abstractmethod
    def save_model(
        self, trained_on: Description, metric: str, arrays: Arrays, summary: Mapping[str, Any]
    ) -> None:
        """Keep a model's flat lists, and its summary in the description, all or nothing."""

    def parameters(self, metric: str, sides: tuple[int, int]) -> dict[str, Any]:
        """Give what a query cannot look up in the database."""
        return {}

    def _gone(self) -> NotFoundError:
        return NotFoundError(f"The network {self.name!r} has been dropped.")

    @staticmethod
    def _with_model(
        net: Description, trained_on: Description, metric: str, summary: Mapping[str, Any]
    ) -> Description:
        if (net.load, net.made) != (trained_on.load, trained_on.made):
            raise InputError(f"The network {net.name!r} was replaced meanwhile. Train again.")
        return net.but(models={**net.models, metric: summary})


def stored_network(properties: Mapping[str, Any]) -> tuple[Description, Facts]:
    """Read the properties of a `LinkpredNetwork` node."""
    check_format(properties["format"], properties["name"])
    facts = {key.name: properties[key.name] for key in fields(Facts) if key.name in properties}
    return Description.from_json(properties["description"]), Facts(**facts)


def save_network(run: Run, net: Description, facts: Facts | None = None) -> None:
    """Write a `LinkpredNetwork` node that this transaction has locked."""
    properties = {"format": FORMAT, "description": net.to_json()}
    properties |= values(net, revision=net.revision, network=None) | (vars(facts) if facts else {})
    run(statement("save_network"), values(net, properties=properties))


def stamp_trusts(run: Run, net: Description, trusts: Iterable[Trust]) -> None:
    """Copy trusts onto the nodes of a load, where queries read them."""
    rows = [list(trust) for trust in trusts]
    for side in {row[0] for row in rows}:
        if side in net.sides or (side == 2 and net.attributes):
            run(statement("stamp_trust", net, side=side), values(net, trusts=rows))


def read_trusts(run: Run, name: str) -> list[Trust]:
    return [Trust(*record) for record in run(statement("trusts"), {"network": name})]


class DatabaseShelf(Shelf):
    def read(self) -> tuple[Description, Facts]:
        found = self.connection.read(statement("network", lock=None), {"network": self.name})
        if not found:
            raise self._gone()
        self._net, facts = stored_network(found[0][0])
        return self._net, facts

    def amend(
        self, change: Callable[[Run, Description, Facts], tuple[Description, Facts | None]]
    ) -> Description:
        """Make a change, and save the description that it gives, while other writers wait."""

        def work(run: Run) -> Description:
            found = run(statement("network", lock="network"), {"network": self.name})
            if not found:
                raise self._gone()
            net, facts = change(run, *stored_network(found[0][0]))
            save_network(run, net, facts)
            return net

        self._net = self.connection.transact(work)
        return self._net

    def save_survey(self, found: Description, facts: Facts) -> None:
        def change(run: Run, net: Description, _: Facts) -> tuple[Description, Facts | None]:
            count = run(statement("count_relationships", net))[0][0]
            unchanged = net.revision == seen.revision and count == facts.relationships
            return (found, facts) if unchanged else (net, None)

        seen = self.net
        self.amend(change)

    def dismiss(self, side: int, node: str, other_side: int, other: str) -> None:
        def change(run: Run, net: Description, _: Facts) -> tuple[Description, None]:
            both = [[side, node, other_side, other], [other_side, other, side, node]]
            run(statement("dismiss"), values(net, dismissals=both))
            withdraw = statement(
                "withdraw_suggestions", net, source_side=side, target_side=other_side
            )
            run(withdraw, values(net, source=node, target=other))
            return net.but(dismissals=True), None

        self.amend(change)

    def trusts(self) -> list[Trust]:
        return read_trusts(self.connection.read, self.name)

    def set_trusts(self, trusts: Sequence[Trust]) -> None:
        def change(run: Run, net: Description, _: Facts) -> tuple[Description, None]:
            run(statement("set_trust"), values(net, trusts=[list(trust) for trust in trusts]))
            kept, changed = read_trusts(run, net.name), {trust[:2] for trust in trusts}
            stamp_trusts(run, net, (trust for trust in kept if trust[:2] in changed))
            return net.but(trusts=any(trust.weight < 1 for trust in kept)), None

        self.amend(change)

    def model(self, metric: str) -> Arrays:
        found = self.connection.read(statement("model"), values(self.net, metric=metric))
        return dict(found[0][0]) if found else {}

    def save_model(
        self, trained_on: Description, metric: str, arrays: Arrays, summary: Mapping[str, Any]
    ) -> None:
        def change(run: Run, net: Description, _: Facts) -> tuple[Description, None]:
            net = self._with_model(net, trained_on, metric, summary)
            run(statement("save_model"), values(net, metric=metric, arrays=arrays, format=FORMAT))
            return net, None

        self.amend(change)


class MemoryShelf(Shelf):
    """Keeps everything in one JSON-like document, and passes it to queries as parameters."""

    def __init__(self, connection: Connection, net: Description, facts: Facts) -> None:
        super().__init__(connection, net)
        self._kept: dict[str, Any] = {
            "facts": asdict(facts),
            "dismissals": [],
            "trusts": [],
            "models": {},
        }

    def read(self) -> tuple[Description, Facts]:
        return self.net, Facts(**self._kept["facts"])

    def save_survey(self, found: Description, facts: Facts) -> None:
        seen = self.net

        def change(net: Description) -> Description:
            if net.revision != seen.revision:
                return net
            self._kept["facts"] = asdict(facts)
            return found

        self._amend(change)

    def dismiss(self, side: int, node: str, other_side: int, other: str) -> None:
        def change(net: Description) -> Description:
            for row in ([side, node, other_side, other], [other_side, other, side, node]):
                if row not in self._kept["dismissals"]:
                    self._kept["dismissals"].append(row)
            return net.but(dismissals=True)

        self._amend(change)

    def trusts(self) -> list[Trust]:
        self.read()
        return [Trust(*row) for row in self._kept["trusts"]]

    def set_trusts(self, trusts: Sequence[Trust]) -> None:
        def change(net: Description) -> Description:
            kept = {trust[:2]: trust for trust in self.trusts()}
            for trust in trusts:
                if trust.set_by == "user" or kept.get(trust[:2], trust).set_by != "user":
                    kept[trust[:2]] = trust
            self._kept["trusts"] = list(kept.values())
            if not net.attached:
                stamp_trusts(self.connection.write, net, kept.values())
            return net.but(trusts=any(trust.weight < 1 for trust in kept.values()))

        self._amend(change)

    def model(self, metric: str) -> Arrays:
        return dict(self._kept["models"].get(metric, {}))

    def save_model(
        self, trained_on: Description, metric: str, arrays: Arrays, summary: Mapping[str, Any]
    ) -> None:
        def change(net: Description) -> Description:
            net = self._with_model(net, trained_on, metric, summary)
            self._kept["models"][metric] = dict(arrays)
            return net

        self._amend(change)

    def parameters(self, metric: str, sides: tuple[int, int]) -> dict[str, Any]:
        dismissed: dict[str, list[str]] = {}
        for side, node, other_side, other in self._kept["dismissals"]:
            if (side, other_side) == sides:
                dismissed.setdefault(node, []).append(other)
        trusts = self.trusts()
        trust = [{one.node: one.weight for one in trusts if one.side == side} for side in (0, 1)]
        more = {"dismissed": dismissed, "trust": trust, "model": self.model(metric)}
        return {**self._kept["facts"], **more}

    def _amend(self, change: Callable[[Description], Description]) -> None:
        # Parameters are cached by revision, so any change needs a new one.
        self._net = change(self.net).but(revision="")


class FileShelf(MemoryShelf):
    """The same document in a file, read again whenever another process has written it."""

    def __init__(self, connection: Connection, path: Path) -> None:
        self.connection = connection
        self.path = path
        self.name = path.stem
        self._seen: tuple[int, int] | None = None
        self.name = self.net.name

    @classmethod
    def create(
        cls, connection: Connection, path: Path, net: Description, facts: Facts
    ) -> "FileShelf":
        """Write a new description. One that it replaces hands on its dismissals and trust."""
        path.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        with _locked(path):
            kept = MemoryShelf(connection, net, facts)._kept
            if path.exists():
                old = cls(connection, path)
                kept |= {key: old._kept[key] for key in ("dismissals", "trusts")}
                net = net.but(dismissals=old.net.dismissals, trusts=old.net.trusts)
            _write(path, net, kept)
        return cls(connection, path)

    @property
    def net(self) -> Description:
        try:
            status = self.path.stat()
            if (status.st_ino, status.st_mtime_ns) != self._seen:
                document = json.loads(self.path.read_bytes())
                check_format(document.pop("format"), document["description"]["name"])
                net = Description.from_json(json.dumps(document.pop("description")))
                self._kept, self._net = document, net
                self._seen = (status.st_ino, status.st_mtime_ns)
        except FileNotFoundError:
            raise self._gone() from None
        return self._net

    def _amend(self, change: Callable[[Description], Description]) -> None:
        with _locked(self.path):
            self._seen = None
            try:
                super()._amend(change)
                _write(self.path, self._net, self._kept)
            finally:
                self._seen = None


def _write(path: Path, net: Description, kept: Mapping[str, Any]) -> None:
    write_text([json.dumps({"format": FORMAT, "description": asdict(net), **kept})], path)


def _locked(path: Path) -> Any:
    from filelock import FileLock

    return FileLock(path.with_name("lock"))
