"""A network is a description of part of a graph. Loaded and attached ones share this form."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal, Self

from linkpred_neo4j.errors import FormatVersionError, InputError
from linkpred_neo4j.times import Clock

FORMAT = 1
LONGEST_NAME = 200

SOURCE, TARGET, ATTRIBUTE, GROUP = range(4)
LINK, HAS, MEMBER, SUGGESTS = "LINK", "LINKPRED_HAS", "LINKPRED_IN", "LINKPRED_SUGGESTS"
OWN_TYPES = (HAS, MEMBER, SUGGESTS)


def token() -> str:
    return os.urandom(6).hex()


def digest(text: str) -> str:
    """Stand in for any text where only a short, plain name is safe."""
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def labels_for(name: str) -> list[str]:
    """Give a loaded network's label for each side. No two networks can share one."""
    return [f"Linkpred{kind}_{name}" for kind in ("", "Target", "Attribute", "Group")]


def check_name(name: str) -> str:
    if not name.strip() or len(name) > LONGEST_NAME or re.search("[\0\ud800-\udfff]", name):
        raise InputError(
            f"{name[:80]!r} cannot name a network. Give --network valid text of 1 to "
            f"{LONGEST_NAME} characters."
        )
    return name


class NewerNetworkError(FormatVersionError):
    def __init__(self, found: int, name: str) -> None:
        super().__init__(
            f"The network {name!r} was stored by a newer linkpred-neo4j (format {found}; this "
            f"release reads up to {FORMAT}). Upgrade to open it. Nothing was changed."
        )
        self.name = name


def check_format(found: int, name: str) -> None:
    if found > FORMAT:
        raise NewerNetworkError(found, name)


@dataclass(frozen=True)
class Description:
    """Everything that decides the text of a network's queries. Any change makes a new revision."""

    name: str
    kept: Literal["database", "client", "memory"]
    label: str
    types: tuple[str, ...]
    key: str = "id"
    target_label: str | None = None
    target_key: str = "id"
    attribute_label: str | None = None
    group_label: str | None = None
    # Marks the nodes that `load` wrote. An attached graph has none.
    load: str | None = None

    directed: bool = False
    weighted: bool = False
    named: bool = False
    attributes: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()
    weight: str | None = None
    time: str | None = None
    time_kind: Literal["number", "text", "temporal"] = "number"
    time_divisor: float = 1
    clock: Clock | None = None

    # What a scan found. Believed only while `Facts.relationships` matches the database.
    repeats: bool = False
    loops: bool = False
    strangers: bool = False
    keyless: bool = False
    mirrored: bool = False

    dismissals: bool = False
    trusts: bool = False
    models: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    unfinished_appends: tuple[str, ...] = ()
    demo: bool = False
    made: str = field(default_factory=now)
    revision: str = field(default_factory=token)

    @property
    def attached(self) -> bool:
        return self.load is None

    @property
    def in_database(self) -> bool:
        return self.kept == "database"

    @property
    def two_mode(self) -> bool:
        return self.target_label is not None

    @property
    def sides(self) -> range:
        return range(2 if self.two_mode else 1)

    @property
    def labels(self) -> list[str]:
        """The labels of the nodes that can be neighbours."""
        return [label for label in (self.label, self.target_label, self.attribute_label) if label]

    @property
    def all_labels(self) -> list[str]:
        return [*self.labels, self.group_label] if self.group_label else self.labels

    @property
    def link_types(self) -> tuple[str, ...]:
        return (*self.types, HAS) if self.attributes else self.types

    def label_of(self, side: int) -> str:
        labels = (self.label, self.target_label, self.attribute_label, self.group_label)
        return labels[side] or self.label

    def key_of(self, side: int) -> str:
        return self.target_key if side == TARGET and self.two_mode else self.key

    def but(self, **changes: Any) -> Self:
        """Give a changed copy, which is a new revision if it differs."""
        changed = replace(self, **changes)
        return self if changed == self else replace(changed, revision=token())

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls.from_fields(json.loads(text))

    @classmethod
    def from_fields(cls, stored: dict[str, Any]) -> Self:
        lists = {key: tuple(value) for key, value in stored.items() if isinstance(value, list)}
        given: dict[str, Any] = stored | lists
        return cls(**given)


@dataclass(frozen=True)
class Facts:
    """What would take a scan to find out, and changes with every link.

    `relationships` is read in constant time, and the rest is believed only while it matches.
    `best` ranks the best-linked nodes; every other node ranks below the last of them.
    """

    relationships: int = -1
    links: int = 0
    newest: float | None = None
    best: list[str] = field(default_factory=list)
    degrees: list[int] = field(default_factory=list)
    targetBest: list[str] = field(default_factory=list)
    targetDegrees: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Shape:
    """What a query must allow for when it steps to a node's neighbours."""

    types: tuple[str, ...]
    fresh: bool
    repeats: bool
    loops: bool
    strangers: bool
    keyless: bool
    mirrored: bool
    # Whether a degree is simply the number of relationships.
    countable: bool
    # Whether the nodes have no relationships of other types.
    bare: bool

    @classmethod
    def of(
        cls,
        net: Description,
        *,
        fresh: bool,
        bare: bool = False,
        plain: bool = True,
        as_of: bool = False,
    ) -> "Shape":
        """Allow for everything unless the facts are `fresh`.

        Where each link is stored once in each direction, a `plain` query follows just one.
        """
        mirrored = fresh and net.mirrored and plain and not as_of
        repeats = not fresh or (net.repeats and not mirrored)
        loops, strangers = not fresh or net.loops, not fresh or net.strangers
        keyless = not fresh or net.keyless
        countable = not (repeats or loops or strangers or as_of)
        types = net.link_types
        return cls(types, fresh, repeats, loops, strangers, keyless, mirrored, countable, bare)
