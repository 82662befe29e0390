"""Reads a network back out of Neo4j into the tidy tables."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from linkpred_neo4j.connection import Connection
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.reading import Tidy
from linkpred_neo4j.storing.description import (
    ATTRIBUTE,
    GROUP,
    HAS,
    LINK,
    MEMBER,
    Description,
    Facts,
)
from linkpred_neo4j.storing.events import paired
from linkpred_neo4j.storing.shelves import Shelf
from linkpred_neo4j.storing.staging import RESERVED
from linkpred_neo4j.storing.statements import statement, values

_LINKS_IN_RECORD = 1_000

_TABLES = """
CREATE TABLE copied_nodes (
    handle BIGINT, side TINYINT, id VARCHAR, name VARCHAR, properties VARCHAR
);
CREATE TABLE copied_links (tail BIGINT, head BIGINT, type VARCHAR, time DOUBLE, weight DOUBLE);
"""

# Keys follow the ids, so that the same network always gives the same tables.
_TIDY = f"""
CREATE TABLE keyed AS
SELECT row_number() OVER (ORDER BY side, id, handle) - 1 AS key, * FROM copied_nodes;
INSERT INTO nodes
SELECT key, side, id, nullif(name, id), properties FROM keyed WHERE side < {ATTRIBUTE} ORDER BY key;
CREATE VIEW ends AS
SELECT a.key AS tail, b.key AS head, a.side AS tail_side, b.side AS head_side, b.id, b.properties,
    link.type, link.time, link.weight
FROM copied_links AS link JOIN keyed AS a ON a.handle = tail JOIN keyed AS b ON b.handle = head;
INSERT INTO features
SELECT DISTINCT tail, properties->>'attribute', properties->>'value' FROM ends
WHERE head_side = {ATTRIBUTE} ORDER BY ALL;
INSERT INTO members
SELECT DISTINCT id, tail, (properties->>'time')::DOUBLE FROM ends
WHERE head_side = {GROUP} ORDER BY ALL;
"""

# In an undirected attached graph, a relationship and its mirror image are one event.
_EVENTS = f"""
INSERT INTO events
SELECT source, target, nullif(type, $plain), time, weight FROM (
    SELECT *, row_number() OVER (PARTITION BY tail, head, type, time, weight) AS repeat,
        CASE WHEN $directed THEN tail ELSE least(tail, head) END AS source,
        CASE WHEN $directed THEN head ELSE greatest(tail, head) END AS target
    FROM (SELECT * EXCLUDE (id, properties) FROM ends)
    WHERE tail <> head AND head_side < {ATTRIBUTE} AND (tail_side <> head_side) = $two_mode
)
GROUP BY source, target, type, time, weight, repeat, CASE WHEN NOT $attached THEN tail END
ORDER BY ALL
"""


def copy_out(shelf: Shelf, *, properties: bool = True, directed: bool | None = None) -> Tidy:
    """Read a network as it is now. The caller closes the result.

    Without `properties`, the nodes bring only their ids and names. `directed` reads an attached
    graph's relationships as pointing one way.
    """

    def copy(net: Description, _: Facts) -> Tidy:
        unwanted.close()
        tidy = unwanted.enter_context(Tidy())
        _fill(shelf.connection, net, tidy, properties, directed or net.directed)
        return tidy

    with ExitStack() as unwanted, progress("Reading the network"):
        tidy = shelf.from_one_load(copy)
        unwanted.pop_all()
    return tidy


def _fill(
    connection: Connection, net: Description, tidy: Tidy, properties: bool, directed: bool
) -> None:
    tidy.name, tidy.directed, tidy.two_mode = net.name, directed, net.two_mode
    tidy.weighted, tidy.clock, tidy.attributes = net.weighted, net.clock, net.attributes
    tidy.db.execute(_TABLES)
    extras = {ATTRIBUTE: net.attribute_label, GROUP: net.group_label}
    for side in [*net.sides, *(side for side, label in extras.items() if label)]:
        query = statement("read_nodes", net, side=side, properties=properties or side in extras)
        own = {net.key_of(side), "name"} if net.attached else set(RESERVED)
        nodes = (
            (handle, side, id, name, _as_json(kept, own))
            for handle, id, name, kept in connection.stream(query, values(net))
            if id is not None
        )
        tidy.add("copied_nodes", nodes)
    types = [*net.types, *[HAS] * bool(net.attributes), *[MEMBER] * bool(net.group_label)]
    for side in net.sides:
        query = statement("read_links", net, side=side, types=types)
        records = connection.stream(query, values(net, most=_LINKS_IN_RECORD))
        tidy.add("copied_links", _events(records, types[0]))
    tidy.db.execute(_TIDY)
    flags = {"directed": directed, "two_mode": net.two_mode, "attached": net.attached}
    tidy.db.execute(_EVENTS, flags | {"plain": LINK if net.types == (LINK,) else ""})
    tidy.db.execute("DROP VIEW ends; DROP TABLE keyed; DROP TABLE copied_links")
    tidy.db.execute("DROP TABLE copied_nodes")


def _as_json(properties: dict[str, Any], own: set[str]) -> str | None:
    kept = {key: str(value) for key, value in sorted(properties.items()) if key not in own}
    return json.dumps(kept, ensure_ascii=False) if kept else None


def _events(records: Iterator[Any], only_type: str) -> Iterator[tuple[Any, ...]]:
    for tail, heads, types, times, weights in records:
        links = zip(heads, types or [only_type] * len(heads), times, weights, strict=True)
        for head, type, time, weight in links:
            for event in paired(time, weight):
                yield tail, head, type, *event
