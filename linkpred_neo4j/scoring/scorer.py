"""Asks Neo4j questions about one network, and makes sure that each answer is about it as it is."""

import difflib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from linkpred_neo4j.errors import InputError, NotFoundError, ServerError
from linkpred_neo4j.scoring.metrics import Metric
from linkpred_neo4j.scoring.questions import Composed, Question, choose_metric, compose
from linkpred_neo4j.storing.description import Description
from linkpred_neo4j.storing.shelves import Shelf
from linkpred_neo4j.storing.survey import newest
from linkpred_neo4j.templates import literal

T = TypeVar("T")
U = TypeVar("U")

_ATTEMPTS = 8
_HOPEFUL_ATTEMPTS = 3
_MOST_KEPT = 256
_STATE = Question("state")


class Answer(NamedTuple):
    rows: list[Any]
    metric: Metric


class Node(NamedTuple):
    id: str
    side: int
    name: str | None
    linked: bool


class State(NamedTuple):
    """What an answer says of the network, all of it read in constant time."""

    revision: str | None
    # Those of the network's types, those of any type, and those that the last scan found.
    relationships: int
    touching: int
    scanned: int | None
    newest: float | None

    @property
    def fresh(self) -> bool:
        """Whether the facts from the last scan still hold."""
        return self.relationships == self.scanned

    @property
    def bare(self) -> bool:
        """Whether the nodes have no relationships but the network's own."""
        return self.relationships == self.touching


class Scorer:
    """Safe to share between threads.

    A query is composed for the network as it was last seen, and its answer also says how the
    network now is. If that differs in a way that matters, the question is asked again.
    """

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self._state: State | None = None
        self._composed: dict[tuple[str, bool, bool, Question], Composed] = {}
        # The state of the network in which the newest time was scanned for, and that time.
        self._scanned: tuple[object, float] = (None, 0.0)

    @property
    def net(self) -> Description:
        return self.shelf.net

    def ask(self, question: Question, **given: Any) -> Answer:
        """Run a frame of `cypher/frames/` with these parameters."""
        for attempt in range(_ATTEMPTS):
            net, before = self.net, self._state
            # Where the network never keeps still, the query takes no short cuts.
            hopeful = attempt < _HOPEFUL_ATTEMPTS
            try:
                if before is None or before.revision != net.revision:
                    _, before = self._run(self._compose(net, _STATE, False, False), {})
                fresh, bare = hopeful and before.fresh, hopeful and before.bare
                query = self._compose(net, question, fresh, bare)
                aged = "now" in query.parameters and question.options.as_of is None
                now = {"now": self._newest(net, before)} if aged else {}
                rows, after = self._run(query, given | now)
            except (InputError, ServerError) as error:
                # The failure may only mean that another client has changed the network.
                if _unreachable(error) or self.shelf.read()[0].revision == net.revision:
                    raise
                continue
            outdated = (fresh and not after.fresh) or (bare and not after.bare)
            if after.revision != net.revision:
                self.shelf.read()
            elif not (outdated or (aged and hopeful and self._newest(net, after) != now["now"])):
                return Answer(rows, query.metric)
        raise ServerError(f"The network {self.shelf.name!r} keeps being replaced. Try again.")

    def printable(self, question: Question) -> Composed:
        """Compose a query that stays right whatever happens to the graph."""
        net, _ = self.shelf.read()
        net = replace(net, dismissals=net.dismissals or net.in_database)
        composed = compose(self.shelf, net, question, fresh=False, printed=True)
        if "now" in composed.parameters and question.options.as_of is None:
            composed.parameters["now"] = newest(self.shelf.connection.scan, net) or 0.0
        # Browser and JavaScript's driver send every number as a float, which LIMIT refuses.
        whole = re.sub(r"\$(top|maxDegree)\b", r"toInteger($\1)", composed.text)
        composed.parameters.pop("network", None)  # It is as fixed as the labels are.
        return composed._replace(text=whole.replace("$network", literal(net.name)))

    def batch_size(self, question: Question, nodes: int) -> int:
        """Give how many of so many nodes to put in one query, to keep every core busy.

        Each query must stay far inside the time limit, even where one walk takes seconds.
        """
        if nodes < 16:
            return 1
        walks = choose_metric(self.net, question).family == "walks"
        return min(4 if walks else 50, nodes // 8)

    def in_batches(
        self, work: Callable[[list[T]], list[U]], items: Iterable[T], size: int
    ) -> Iterator[list[U]]:
        """Do `work` on batches of the items, several at once if there are several."""
        remaining = iter(items)
        batches = iter(lambda: list(islice(remaining, size)), [])
        first = list(islice(batches, 2))
        if len(first) < 2:
            return map(work, first)
        return self.shelf.connection.each(work, chain(first, batches))

    def lookup(self, ids: Sequence[str], side: int | None = None) -> dict[str, Node]:
        """Give those of the nodes that exist. With no `side`, the source side is tried first."""
        found: dict[str, Node] = {}
        for one in self.net.sides if side is None else [side]:
            if missing := [id for id in dict.fromkeys(ids) if id not in found]:
                rows = self.ask(Question("nodes", sides=(one, one)), nodes=missing).rows
                self.check_unique(rows)
                found |= {id: Node(id, one, name, linked) for id, name, linked in rows}
        return found

    def find(self, ids: Sequence[str], side: int | None = None) -> dict[str, Node]:
        """Look nodes up. An unknown id is an error that gives the closest ones."""
        found = self.lookup(ids, side)
        if unknown := [id for id in dict.fromkeys(ids) if id not in found]:
            raise self._unknown(unknown, self.net.sides if side is None else [side])
        return found

    def everyone(self, side: int) -> list[str]:
        return sorted(set(self.ask(Question("all_nodes", sides=(side, side))).rows))

    def check_unique(self, rows: Sequence[Sequence[Any]]) -> None:
        """Refuse rows that start with the same id, which only an attached graph can give."""
        seen = set()
        for id, *_ in rows:
            if id in seen:
                raise InputError(
                    f"Several nodes have the id {id!r}, so it does not say which is meant. "
                    "Merge them in Neo4j, or attach the graph with a unique --key."
                )
            seen.add(id)

    def _run(self, query: Composed, given: dict[str, Any]) -> tuple[list[Any], State]:
        rows, *seen = self.shelf.connection.read(query.text, query.parameters | given)[0][0]
        self._state = state = State(*seen)
        return rows, state

    def _newest(self, net: Description, state: State) -> float:
        """Give the time of the newest event, which takes a scan once the facts are out of date."""
        if state.fresh:
            return state.newest or 0.0
        when, time = self._scanned
        if when != (state.revision, state.relationships):
            time = newest(self.shelf.connection.scan, net) or 0.0
            self._scanned = (state.revision, state.relationships), time
        return time

    def _compose(self, net: Description, question: Question, fresh: bool, bare: bool) -> Composed:
        key = (net.revision, fresh, bare, question)
        found = self._composed.get(key)
        if found is None:
            if len(self._composed) > _MOST_KEPT:
                self._composed.clear()
            found = compose(self.shelf, net, question, fresh=fresh, bare=bare)
            self._composed[key] = found
        return found

    def _unknown(self, ids: Sequence[str], sides: Sequence[int]) -> NotFoundError:
        text = ids[0].lower()[:200]
        likeness: dict[str, float] = {}
        for side in sides:
            for id, name in self.ask(Question("lookalikes", sides=(side, side)), text=text).rows:
                shown = f"{id!r} ({name})" if name and name != id else repr(id)
                likeness[shown] = max(_likeness(text, one.lower()) for one in (id, name or id))
        closest = sorted(likeness, key=lambda one: (-likeness[one], one))[:5]
        closest = [one for one in closest if likeness[one] >= 0.5] or closest[:3]
        which = ""
        if self.net.two_mode and len(sides) == 1:
            which = f" on its {'target' if sides[0] else 'source'} side"
        return NotFoundError(
            f"The network {self.net.name!r} has no node {ids[0][:200]!r}{which}"
            + (f" (nor {len(ids) - 1:,} more of those given)." if ids[1:] else ".")
            + (f" The closest ids are: {', '.join(closest)}." if closest else "")
        )


def _likeness(text: str, other: str) -> float:
    return difflib.SequenceMatcher(None, text, other[:200]).ratio() + 0.5 * (text in other)


def _unreachable(error: Exception) -> bool:
    """Whether asking the server anything more is pointless."""
    code = getattr(error.__cause__, "code", None) or "Security"
    return isinstance(error, ServerError) and "Security" in code
