"""Finds the facts about a network that take a scan."""

from dataclasses import replace

from linkpred_neo4j.connection import Connection, Run
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.storing.description import Description, Facts
from linkpred_neo4j.storing.statements import statement, values

BEST = 500
_LISTS = (("best", "degrees"), ("targetBest", "targetDegrees"))


def survey(connection: Connection, net: Description) -> tuple[Description, Facts]:
    """Scan a network for its shape, its number of links and its best-linked nodes."""
    scan = connection.scan
    with progress("Scanning the network"):
        # Counted first, so that a change during the scan leaves the facts unbelieved.
        relationships = scan(statement("count_relationships", net))[0][0]
        sides = [scan(statement("survey", net, side=side), values(net))[0] for side in net.sides]
        faults = ("repeats", "loops", "strangers", "keyless")
        net = net.but(
            mirrored=all(side["mirrored"] for side in sides),
            **{fault: any(side[fault] for side in sides) for fault in faults},
        )
        if net.two_mode:
            links = sides[0]["neighbours"]
        else:
            links = sides[0]["pointed_at"] if net.directed else sides[0]["neighbours"] // 2
        return net, with_best_linked(scan, net, Facts(relationships, links, newest(scan, net)))


def newest(run: Run, net: Description) -> float | None:
    """Scan for the time of the newest event."""
    return run(statement("newest", net, fresh=False), values(net))[0][0] if net.time else None


def with_best_linked(
    run: Run, net: Description, facts: Facts, changed: list[int] | None = None, lost: int = 0
) -> Facts:
    """Rank the best-linked nodes afresh or, given the internal ids that `changed`, again.

    No changed node has `lost` more neighbours than that.
    """
    for side in net.sides:
        ids, degrees = (getattr(facts, key) for key in _LISTS[side])
        among = changed is not None and len(ids) > BEST // 2
        least = degrees[-1] - lost if among else 0
        query = statement("best_linked", net, side=side, among=among)
        found = dict(map(tuple, run(query, values(net, among=changed, least=least, top=BEST))))
        if among:
            found = dict(zip(ids, degrees, strict=True)) | found
        ranked = sorted((-degree, id) for id, degree in found.items() if degree)
        # Below the old last place there may be nodes that were never listed.
        ranked = [one for one in ranked if not among or one <= (-degrees[-1], ids[-1])][:BEST]
        lists = [id for _, id in ranked], [-degree for degree, _ in ranked]
        facts = replace(facts, **dict(zip(_LISTS[side], lists, strict=True)))  # type: ignore[arg-type]
    return facts
