"""What a caller can say about how to read a network."""

from collections.abc import Sequence
from dataclasses import dataclass

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.times import Clock

Column = str | int | None


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left at None is taken from the data.

    A column is given by name, in any case, or by number from 1. A `weight`, `time` or `type`
    of "none" leaves out a column that its header would bring in.
    """

    source: Column = None
    target: Column = None
    weight: Column = None
    time: Column = None
    type: Column = None
    header: bool | None = None
    directed: bool | None = None
    two_mode: bool | None = None
    groups: bool = False
    nodes: Sequence[object] = ()
    attributes: Sequence[str] = ()
    encoding: str | None = None
    sheet: str | None = None
    day_first: bool | None = None
    clock: Clock | None = None

    def __post_init__(self) -> None:
        if self.groups and (self.two_mode or self.directed):
            other = "--two-mode" if self.two_mode else "--directed"
            raise InputError(
                f"--groups links the members of a group to each other, so it cannot go with "
                f"{other}. Drop one of the two."
            )
