"""Finds the facts about a network that take a scan."""

from collections.abc import Collection
from dataclasses import replace

from linkpred_neo4j.connection import Connection, Run
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.storing.description import SOURCE, TARGET, Description, Facts
from linkpred_neo4j.storing.statements import statement, values

BEST = 500
_FAULTS = ("repeats", "loops", "strangers", "keyless")


def survey(connection: Connection, net: Description) -> tuple[Description, Facts]:
    """Scan a network for its shape, its number of links and its best-linked nodes."""
    scan = connection.scan
    with progress("Scanning the network"):
        # Counted first, so that a change during the scan leaves the facts unbelieved.
        relationships = scan(statement("count_relationships", net))[0][0]
        sides = [scan(statement("survey", net, side=side), values(net))[0] for side in net.sides]
        net = net.but(
            # The next `link` would end it for a loaded network.
            mirrored=net.attached and all(side["mirrored"] for side in sides),
            **{fault: any(side[fault] for side in sides) for fault in _FAULTS},
        )
        if net.two_mode:
            links = sides[SOURCE]["neighbours"]
        else:
            links = sides[SOURCE]["pointedAt"] if net.directed else sides[SOURCE]["neighbours"] // 2
        return net, with_best_linked(scan, net, Facts(relationships, links, newest(scan, net)))


def newest(run: Run, net: Description) -> float | None:
    """Scan for the time of the newest event."""
    return run(statement("newest", net, fresh=False), values(net))[0][0] if net.time else None


def with_best_linked(
    run: Run, net: Description, facts: Facts, changed: Collection[int] | None = None, lost: int = 0
) -> Facts:
    """Rank the best-linked nodes afresh or, given the internal ids that `changed`, again.

    No changed node has `lost` more neighbours than that.
    """

    def rank(side: int, ids: list[str], degrees: list[int]) -> tuple[list[str], list[int]]:
        among = list(changed) if changed is not None and len(ids) > BEST // 2 else None
        query = statement("best_linked", net, side=side, among=among is not None)
        least = 0 if among is None else degrees[-1] - lost
        rows = run(query, values(net, among=among, least=least, top=BEST))
        found = {row["id"]: row["degree"] for row in rows}
        if among is not None:
            found = dict(zip(ids, degrees, strict=True)) | found
            # Below the old last place there may be nodes that were never listed.
            found = {id: n for id, n in found.items() if (-n, id) <= (-degrees[-1], ids[-1])}
        best = sorted(filter(found.get, found), key=lambda id: (-found[id], id))[:BEST]
        return best, [found[id] for id in best]

    best, degrees = rank(SOURCE, facts.best, facts.degrees)
    facts = replace(facts, best=best, degrees=degrees)
    if net.two_mode:
        best, degrees = rank(TARGET, facts.targetBest, facts.targetDegrees)
        facts = replace(facts, targetBest=best, targetDegrees=degrees)
    return facts


def unranked(facts: Facts) -> Facts:
    """Forget the best-linked nodes. Queries then scan for them."""
    return Facts(facts.relationships, facts.links, facts.newest)
