"""Chooses the nodes of a picture: all of a small network, or a connected part of a large one."""

from itertools import islice
from typing import NamedTuple

from linkpred_neo4j.drawing.scene import Key, by_side
from linkpred_neo4j.scoring.options import Options
from linkpred_neo4j.scoring.questions import Question
from linkpred_neo4j.scoring.scorer import Scorer
from linkpred_neo4j.storing.description import ATTRIBUTE

# Following only a few links of each node keeps a hub from filling the picture.
FAN_OUT = 4

Names = dict[Key, str]


class Census(NamedTuple):
    """`nodes` counts no attributes. `some` holds every node if there are few enough."""

    nodes: int
    some: Names


def census(scorer: Scorer, most: int) -> Census:
    """Count the nodes, and read no more than `most` of each side.

    Attributes are given only if there is room for them all.
    """
    sides = scorer.ask(Question("some_nodes"), top=most).rows
    nodes = sum(count for count, _ in sides[: len(scorer.net.sides)])
    room = sum(count for count, _ in sides) <= most
    rows = [row for _, some in sides for row in some if room or row[0] != ATTRIBUTE]
    return Census(nodes, _named(rows))


def grow(scorer: Scorer, options: Options, seeds: list[Key], size: int) -> Names:
    """Spread outwards from the first seed, and from the next whenever a component runs out."""
    question = Question("around", options=Options(as_of=options.as_of))
    taken: Names = {}
    for seed in seeds:
        if seed in taken or not (found := scorer.lookup([seed.id], seed.side)):
            continue
        part = {seed: found[seed.id].name or seed.id}
        frontier, fan_out = [seed], FAN_OUT
        while (room := size - len(taken) - len(part)) > 0:
            rows = scorer.ask(question, nodes=by_side(frontier), taken=by_side(part), top=fan_out)
            new = dict(islice(_named(rows.rows).items(), room))
            if not new and len(frontier) == len(part):
                break
            part |= new
            # At a dead end, go back for the links that were passed over.
            frontier, fan_out = (list(new), fan_out) if new else (list(part), fan_out * FAN_OUT)
        taken |= part
        if len(taken) >= size:
            break
    return taken


def best_linked(scorer: Scorer, side: int) -> list[Key]:
    facts = scorer.shelf.read()[1]
    return [Key(side, id) for id in (facts.targetBest if side else facts.best)]


def _named(rows: list[list[str]]) -> Names:
    """Sort by id, so that the same network gives the same picture however it is stored."""
    named = {Key(int(side), id): name or id for side, id, name in rows if id is not None}
    return dict(sorted(named.items()))
