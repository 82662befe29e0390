"""How a relationship's properties hold the events of a link.

`weight` is their sum, and `time` that of the first. With several events, `times` and `weights` list
them in order. Undated events come last, with a weight alone, and such a link has no `time`: it has
always been there.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import Any

from linkpred_neo4j.errors import InputError

Event = tuple[float | None, float]

# Neo4j reads and writes a list whole.
MOST_EVENTS = 2_000_000


def paired(times: Any, weights: Any) -> Iterator[Event]:
    """Give the events of `times` and `weights`, each of which is a list or one value."""
    if not isinstance(weights, list):
        return iter([(times, weights)])
    return zip_longest(times if isinstance(times, list) else [], weights)


def events_of(link: Mapping[str, Any]) -> Counter[Event]:
    """Count the events of a relationship with these properties."""
    weight = 1.0 if link.get("weight") is None else link["weight"]
    return Counter(paired(link.get("times") or link.get("time"), link.get("weights") or weight))


def listed(events: Iterable[Event]) -> tuple[list[float] | None, list[float]]:
    """Give `times` and `weights` for events that are in order."""
    times, weights = [], []
    for time, weight in events:
        weights.append(weight)
        if time is not None:
            times.append(time)
    return times or None, weights


def properties_of(events: Counter[Event]) -> dict[str, Any]:
    """Give the properties of a relationship with several events."""
    check_count(events.total())
    times, weights = listed(sorted(events.elements(), key=lambda one: (one[0] is None, one)))
    first = times[0] if times and len(times) == len(weights) else None
    return {"time": first, "weight": sum(weights), "times": times, "weights": weights}


def check_count(events: int) -> None:
    if events > MOST_EVENTS:
        raise InputError(
            f"One link would have {events:,} events, and the limit is {MOST_EVENTS:,}. "
            "Sum them, by day for instance, and give the sums as weights."
        )
