"""What a picture shows, apart from how it is drawn."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from linkpred_neo4j.results import Evidence, Suggestion


class Key(NamedTuple):
    """Ids are unique only within a side."""

    side: int
    id: str


Link = tuple[Key, Key]


@dataclass
class Prediction:
    """`routes` holds the nodes between the two ends, for each shared neighbour or path."""

    source: Key
    target: Key
    row: Suggestion
    evidence: list[Evidence]
    routes: list[tuple[Key, ...]]


@dataclass
class Scene:
    """The drawn nodes with their names, in order of importance, and what joins them."""

    title: str
    names: dict[Key, str]
    # What the legend calls the nodes of each side.
    kinds: tuple[str, str, str]
    # Whether the order of a link's two ends matters.
    directed: bool
    links: list[Link] = field(default_factory=list)
    predictions: list[Prediction] = field(default_factory=list)
    # The node that the picture is about, if there is one.
    focus: Key | None = None
    remarks: list[str] = field(default_factory=list)

    def distinct(self, links: Iterable[Link]) -> list[Link]:
        """Keep each link once, in a fixed order."""
        return sorted({link if self.directed else (min(link), max(link)) for link in links})


@dataclass
class Table:
    """The scores of each of the `rows` with each of the `columns`. Those of 0 are left out."""

    scene: Scene
    rows: list[Key]
    columns: list[Key]
    scores: dict[Link, float]
    metric: str


def by_side(keys: Iterable[Key]) -> list[list[str]]:
    """List the ids of each side, as the queries take them."""
    sides: list[list[str]] = [[], [], []]
    for side, id in keys:
        sides[side].append(id)
    return sides
