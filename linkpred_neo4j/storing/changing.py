"""Adds one link to a loaded network, or removes one."""

from dataclasses import replace

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.storing.description import SOURCE
from linkpred_neo4j.storing.events import Event
from linkpred_neo4j.storing.shelves import DatabaseShelf, Edit, Shelf
from linkpred_neo4j.storing.statements import statement, values
from linkpred_neo4j.storing.survey import newest, with_best_linked


def changeable(shelf: Shelf) -> DatabaseShelf:
    if not isinstance(shelf, DatabaseShelf):
        raise InputError(
            f"The network {shelf.name!r} is an attached graph, which is never changed from here. "
            "Change it in Neo4j: the next answer will show it."
        )
    return shelf


def link(
    shelf: DatabaseShelf, source: str, target: str, type: str | None, event: Event, weighed: bool
) -> tuple[bool, list[str]]:
    """Append one event. Say if it was new, and which of its nodes were."""
    from linkpred_neo4j.reading import Tidy
    from linkpred_neo4j.storing.appending import append

    net = shelf.net
    with Tidy() as tidy:
        tidy.directed, tidy.two_mode, tidy.clock = net.directed, net.two_mode, net.clock
        tidy.weighted = net.weighted or weighed
        tidy.add("nodes", [(0, SOURCE, source, None, None), (1, net.sides[-1], target, None, None)])
        tidy.add("events", [(0, 1, type, *event)])
        added = append(shelf, tidy)
    return bool(added.events), added.node_ids


def unlink(shelf: DatabaseShelf, source: str, target: str, type: str | None) -> bool:
    """Remove the link from `source` to `target`, of one type or all. Say if there was one."""

    def change(edit: Edit) -> bool:
        net, facts, types = edit.net, edit.facts, [type] if type else edit.net.types
        query = statement("unlink", net, source_side=SOURCE, target_side=net.sides[-1], types=types)
        for removed, latest, ends, parted in edit.run(
            query, values(net, source=source, target=target)
        ):
            facts = replace(
                facts,
                relationships=facts.relationships - 2 * removed,
                links=facts.links - parted,
                newest=newest(edit.run, net) if latest == facts.newest else facts.newest,
            )
            edit.facts = with_best_linked(edit.run, net, facts, ends, lost=1)
            return True
        return False

    return shelf.amend(change)
