"""What every shelf can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from linkpred_neo4j.connection import Connection
from linkpred_neo4j.errors import InputError, NotFoundError, ServerError
from linkpred_neo4j.storing.description import Description, Facts
from linkpred_neo4j.storing.trusts import Trust

T = TypeVar("T")
Arrays = Mapping[str, Any]

_ATTEMPTS = 8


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
    def save_survey(self, scanned: Description, found: Description, facts: Facts) -> None:
        """Keep what a scan found, unless the network is no longer the one that was `scanned`."""

    @abstractmethod
    def dismiss(self, side: int, node: str, other_side: int, other: str) -> None:
        """Keep each of two nodes out of the other's suggestions."""

    @abstractmethod
    def trusts(self) -> list[Trust]:
        """List the trusts that have been set, including those that were put back to 1."""

    @abstractmethod
    def set_trusts(self, trusts: Sequence[Trust]) -> None:
        """Keep trusts. One that the user set is only ever overwritten by the user."""

    @abstractmethod
    def model(self, metric: str) -> Arrays:
        """Give a model's flat lists, or nothing if it has not been trained."""

    @abstractmethod
    def save_model(
        self, trained_on: Description, metric: str, arrays: Arrays, summary: Mapping[str, Any]
    ) -> None:
        """Keep a model's flat lists, and its summary in the description, all or nothing."""

    def parameters(self, metric: str, sides: tuple[int, int]) -> dict[str, Any]:
        """Give what a query cannot look up in the database."""
        return {}

    def from_one_load(self, reading: Callable[[Description, Facts], T]) -> T:
        """Do a `reading` that takes several queries, again if the network is replaced meanwhile."""
        for _ in range(_ATTEMPTS):
            net, facts = self.read()
            try:
                result = reading(net, facts)
            except ServerError:
                if self.read()[0].load == net.load:
                    raise
            else:
                if self.read()[0].load == net.load:
                    return result
        raise ServerError(f"The network {self.name!r} keeps being replaced. Try again.")


def dropped(name: str) -> NotFoundError:
    return NotFoundError(f"The network {name!r} has been dropped.")


def with_model(
    net: Description, trained_on: Description, metric: str, summary: Mapping[str, Any]
) -> Description:
    if (net.load, net.made) != (trained_on.load, trained_on.made):
        raise InputError(f"The network {net.name!r} was replaced meanwhile. Train again.")
    return net.but(models={**net.models, metric: summary})
