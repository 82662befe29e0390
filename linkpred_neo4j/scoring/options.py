"""The scoring options, which mean the same in every command."""

import math
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

from linkpred_neo4j.errors import InputError, NotFoundError
from linkpred_neo4j.storing.description import Description
from linkpred_neo4j.times import parse_duration, parse_time

MOST_TOP = 100_000
LONGEST_WALK = 20

Direction = Literal["out", "shared-out", "shared-in"]
Where = Mapping[str, object] | Iterable[str]


class ScoringOptions(TypedDict, total=False):
    """Keyword arguments that every scoring method takes. `docs/metrics.md` defines them."""

    weighted: bool
    type_weight: Mapping[str, float] | Iterable[str] | None
    half_life: str | float | timedelta | None
    as_of: str | float | date | None
    direction: Direction | None
    max_degree: int | None
    max_length: int
    beta: float
    restart: float
    popularity_penalty: float
    exact: bool


class Ways(NamedTuple):
    """Which way links are followed along source - shared - candidate, and on the way back."""

    first: str | None
    second: str | None
    back: str | None
    home: str | None


_WAYS = {
    None: Ways(None, None, None, None),
    "out": Ways("out", "out", "in", "in"),
    "shared-out": Ways("out", "in", "out", "in"),
    "shared-in": Ways("in", "out", "in", "out"),
}


@dataclass(frozen=True)
class Options:
    weighted: bool = False
    type_weight: tuple[tuple[str, float], ...] = ()
    half_life: str | float | timedelta | None = None
    as_of: str | float | date | None = None
    direction: Direction | None = None
    max_degree: int | None = None
    max_length: int = 4
    beta: float = 0.005
    restart: float = 0.15
    popularity_penalty: float = 0.0
    exact: bool = False
    where: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @classmethod
    def of(cls, where: Where | None = None, **given: Unpack[ScoringOptions]) -> "Options":
        """Check the options as a caller gave them."""
        if not (where or given):
            return PLAIN
        values: dict[str, Any] = {key: one for key, one in given.items() if one is not None}
        weights = _pairs(values.pop("type_weight", ()), "--type-weight", "FRIEND=2")
        wanted: dict[str, tuple[str, ...]] = {}
        for key, value in _pairs(where or (), "--where", "city=Oslo"):
            choices = value if isinstance(value, list | tuple | set) else [value]
            wanted[key] = (*wanted.get(key, ()), *map(_as_cypher_prints, choices))
        type_weight = tuple((type, _weight(type, weight)) for type, weight in weights)
        options = cls(type_weight=type_weight, where=tuple(wanted.items()), **values)
        options._check()
        return options

    @property
    def strengths(self) -> bool:
        return bool(self.weighted or self.type_weight or self.half_life)

    @property
    def timed(self) -> bool:
        return self.half_life is not None or self.as_of is not None

    @property
    def ways(self) -> Ways:
        return _WAYS[self.direction]

    def parameters(self, net: Description) -> dict[str, Any]:
        """Check the options against a network, and give them as query parameters."""
        if self.timed and not net.clock:
            raise InputError(
                f"--half-life and --as-of need times, and {net.name!r} has none. "
                f"{'Attach' if net.attached else 'Load'} it again with --time."
            )
        if self.direction and (net.two_mode or not (net.directed or net.attached)):
            raise InputError(
                f"--direction needs a directed network, and {net.name!r} is not one."
                + ("" if net.two_mode else " Load it again with --directed.")
            )
        for type, _ in self.type_weight:
            _require("link type", type, net.types, net)
        for key, _ in self.where if not net.attached else ():
            _require("node property", key, ("id", "name", *net.properties), net)
        clock = net.clock or "plain"
        return {
            "typeWeight": dict(self.type_weight),
            "halfLife": None if self.half_life is None else parse_duration(self.half_life, clock),
            "now": None if self.as_of is None else parse_time(self.as_of, clock),
            "maxDegree": self.max_degree,
            "beta": float(self.beta),
            "restart": float(self.restart),
            "popularityPenalty": float(self.popularity_penalty),
            "where": {
                # A node may have several values of an attribute, each a node of its own.
                "attributes": [
                    [f"{key}={choice}" for choice in choices]
                    for key, choices in self.where
                    if key in net.attributes
                ],
                "properties": [list(some) for key, some in self.where if key not in net.attributes],
            },
        }

    def _check(self) -> None:
        if self.direction not in _WAYS:
            choices = ", ".join(filter(None, _WAYS))
            raise InputError(f"--direction must be one of {choices}, not {self.direction!r}.")
        check_count("--max-length", self.max_length, LONGEST_WALK)
        if self.max_degree is not None:
            check_count("--max-degree", self.max_degree, 10**15)
        for option, value, fits, wanted in [
            ("--beta", self.beta, 0 < self.beta <= 1, "above 0 and at most 1"),
            ("--restart", self.restart, 0 < self.restart < 1, "between 0 and 1"),
            (
                "--popularity-penalty",
                self.popularity_penalty,
                0 <= self.popularity_penalty <= 10,
                "from 0 to 10",
            ),
        ]:
            if not fits:
                raise InputError(f"{option} must be {wanted}, not {value}.")


PLAIN = Options()


def check_count(option: str, value: int, most: int = MOST_TOP) -> int:
    if not (hasattr(value, "__index__") and 1 <= value <= most):
        raise InputError(f"{option} must be a whole number from 1 to {most:,}, not {value!r}.")
    return int(value)


def check_seed(seed: int) -> int:
    if not (hasattr(seed, "__index__") and seed >= 0):
        raise InputError(f"--seed must be a whole number from 0, not {seed!r}.")
    return int(seed)


def _pairs(given: Any, option: str, example: str) -> list[tuple[str, Any]]:
    """Read a mapping, or texts of the form KEY=VALUE."""
    if isinstance(given, Mapping):
        return list(given.items())
    pairs = []
    for text in [given] if isinstance(given, str) else given:
        split = text.rpartition if option == "--type-weight" else text.partition
        key, equals, value = split("=")
        if not (key.strip() and equals):
            raise InputError(f"{option} must look like {example}, not {text!r}.")
        pairs.append((key.strip(), value.strip()))
    return pairs


def _weight(type: str, given: Any) -> float:
    try:
        if math.isfinite(weight := float(given)):
            return weight
    except (TypeError, ValueError):
        pass
    raise InputError(f"The weight of the type {type!r} must be a number, not {given!r}.")


def _as_cypher_prints(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return unicodedata.normalize("NFC", text)


def _require(what: str, given: str, choices: Iterable[str], net: Description) -> None:
    if given not in choices:
        raise NotFoundError(
            f"The network {net.name!r} has no {what} {given!r}. It has: {', '.join(choices)}."
        )
