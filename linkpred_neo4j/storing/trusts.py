"""Trust is kept in records that outlive a load, and copied onto the load's nodes for queries."""

from collections.abc import Iterable
from typing import NamedTuple

from linkpred_neo4j.connection import Run
from linkpred_neo4j.storing.description import ATTRIBUTE, Description
from linkpred_neo4j.storing.statements import statement, values


class Trust(NamedTuple):
    side: int
    node: str
    weight: float
    set_by: str  # "user" or "audit"


def read_trusts(run: Run, name: str) -> list[Trust]:
    return [Trust(*record) for record in run(statement("trusts"), {"network": name})]


def stamp_trusts(run: Run, net: Description, trusts: Iterable[Trust]) -> None:
    """Copy trusts onto those of their nodes that the load has."""
    rows = [list(trust) for trust in trusts]
    for side in {row[0] for row in rows}:
        if side in net.sides or (side == ATTRIBUTE and net.attributes):
            run(statement("stamp_trust", net, side=side), values(net, trusts=rows))
