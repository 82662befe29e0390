"""Turns the tidy tables into the nodes and relationships that will be stored, in batches."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading import Tidy
from linkpred_neo4j.storing.description import (
    ATTRIBUTE,
    GROUP,
    HAS,
    LINK,
    MEMBER,
    OWN_TYPES,
    Description,
)

NODE_BATCH = 20_000
LINK_BATCH = 50_000
MOST_TYPES = 1_000
LONGEST_TYPE = 1_000
# Properties that a node's own columns must not overwrite.
RESERVED = ("id", "name", "_load", "_trust")

_STAGE = f"""
CREATE OR REPLACE TABLE staged_extras AS
SELECT (SELECT count(*) FROM nodes) + row_number() OVER (ORDER BY side, id) - 1 AS key, *
FROM (
    SELECT DISTINCT {ATTRIBUTE} AS side, attribute || '=' || value AS id, attribute, value,
        NULL::DOUBLE AS time
    FROM features
    UNION ALL
    SELECT {GROUP}, group_id, NULL, NULL, min(time) FROM members GROUP BY group_id
);
CREATE OR REPLACE TABLE staged_links AS
SELECT source, target, coalesce(type, '{LINK}') AS type, min(time) AS time,
    sum(weight) AS weight, count(*) AS events
FROM events GROUP BY ALL
UNION ALL
SELECT node, key, '{HAS}', NULL, 1, 1 FROM features JOIN staged_extras USING (attribute, value)
UNION ALL
SELECT DISTINCT node, key, '{MEMBER}', NULL, 1, 1
FROM members JOIN staged_extras ON side = {GROUP} AND id = group_id;

CREATE OR REPLACE TABLE staged_nodes AS
SELECT row_number() OVER (ORDER BY side, degree DESC NULLS LAST, key) - 1 AS place, *
FROM (
    SELECT key, side, id, name, properties FROM nodes
    UNION ALL
    SELECT key, side, id, NULL,
        json_object('attribute', attribute, 'value', value, 'time', time)::VARCHAR
    FROM staged_extras
) LEFT JOIN (
    SELECT key, count(*) AS degree
    FROM (SELECT unnest([source, target]) AS key FROM staged_links) GROUP BY key
) USING (key);
"""

# Most paths lead through hubs, so each link is stored beside the others of its better-linked end.
_LINKS = """
SELECT source, target, type, time, nullif(weight, {plain_weight}), {events}
FROM (FROM staged_links WHERE {condition})
JOIN (SELECT key AS source, place AS source_place FROM staged_nodes) USING (source)
JOIN (SELECT key AS target, place AS target_place FROM staged_nodes) USING (target)
{join}
ORDER BY type, least(source_place, target_place), greatest(source_place, target_place)
"""
_EVENT_LISTS = f"""
LEFT JOIN (
    SELECT source, target, type, list_sort(list((each.time, each.weight))) AS listed
    FROM (SELECT * REPLACE (coalesce(type, '{LINK}') AS type) FROM events) AS each
    SEMI JOIN (FROM staged_links WHERE events > 1) USING (source, target, type)
    GROUP BY ALL
) USING (source, target, type)
"""
_EVENT_COLUMNS = """
CASE WHEN time IS NOT NULL THEN [event[1] FOR event IN listed] END, [event[2] FOR event IN listed]
"""


@dataclass
class NodeBatch:
    side: int
    keys: list[int]
    ids: list[str]
    names: list[str | None]
    properties: list[dict[str, Any]]


@dataclass
class LinkBatch:
    """Links of one type between tidy keys, with a parallel list for each property in use."""

    type: str
    sources: NDArray[np.int64]
    targets: NDArray[np.int64]
    properties: dict[str, list[Any]]


class Staged:
    """One relationship for each pair and type. Attribute values and groups become nodes."""

    def __init__(self, tidy: Tidy) -> None:
        self.tidy = tidy
        self.types = tuple(
            row[0] for row in tidy.rows(f"SELECT DISTINCT coalesce(type, '{LINK}') FROM events")
        )
        _check_types(self.types)
        tidy.db.execute(_STAGE)
        self.nodes: int = tidy.first("SELECT count(*) FROM staged_nodes")[0]
        self.links, self._repeated = tidy.first(
            "SELECT count(*), max(events) > 1 FROM staged_links"
        )

    def describe(self, net: Description, labels: list[str]) -> Description:
        """Widen a description to cover what is staged."""
        tidy = self.tidy
        keys = tidy.rows("SELECT DISTINCT unnest(json_keys(properties)) FROM nodes")
        attributes = tuple(dict.fromkeys(net.attributes + tidy.attributes))
        clock = net.clock or tidy.clock
        return net.but(
            types=tuple(sorted({*net.types, *self.types})) or (LINK,),
            attributes=attributes,
            attribute_label=labels[ATTRIBUTE] if attributes else None,
            group_label=labels[GROUP] if tidy.first("FROM members LIMIT 1") else net.group_label,
            properties=tuple(sorted({*net.properties, *(_storable(key) for (key,) in keys)})),
            named=net.named or bool(tidy.first("FROM nodes WHERE name <> id LIMIT 1")),
            weighted=net.weighted or tidy.weighted,
            clock=clock,
            time="time" if clock else None,
        )

    def node_batches(self) -> Iterator[NodeBatch]:
        query = "SELECT key, id, name, properties FROM staged_nodes WHERE side = ? ORDER BY place"
        for side in range(GROUP + 1):
            for keys, ids, names, texts in self._columns(query, NODE_BATCH, side):
                yield NodeBatch(side, keys, ids, names, [_properties(text) for text in texts])

    def link_batches(self, size: int = LINK_BATCH, condition: str = "true") -> Iterator[LinkBatch]:
        """Yield the links for which an SQL `condition` on `source` and `target` holds."""
        query = _LINKS.format(
            condition=condition,
            plain_weight="NULL" if self.tidy.weighted else 1,
            events=_EVENT_COLUMNS if self._repeated else "NULL, NULL",
            join=_EVENT_LISTS if self._repeated else "",
        )
        for sources, targets, types, *columns in self._columns(query, size):
            start = 0
            for type in dict.fromkeys(types):
                rows = slice(start, start + types.count(type))
                lists = zip(("time", "weight", "times", "weights"), columns, strict=True)
                used = {key: column[rows] for key, column in lists if type not in OWN_TYPES}
                used = {key: one for key, one in used.items() if one.count(None) < len(one)}
                yield LinkBatch(type, np.array(sources[rows]), np.array(targets[rows]), used)
                start = rows.stop

    def _columns(self, query: str, size: int, *values: object) -> Iterator[list[list[Any]]]:
        with self.tidy.db.cursor() as cursor:
            cursor.execute("SET enable_progress_bar = false").execute(query, values)
            while rows := cursor.fetchmany(size):
                yield [[row[column] for row in rows] for column in range(len(rows[0]))]


def _properties(text: str | None) -> dict[str, Any]:
    found = json.loads(text) if text else {}
    return {_storable(key): value for key, value in found.items() if value is not None}


def _storable(key: str) -> str:
    return f"{key}_" if key in RESERVED else key


def _check_types(types: tuple[str, ...]) -> None:
    if len(types) > MOST_TYPES:
        raise InputError(
            f"The links have {len(types):,} different types, and the limit is {MOST_TYPES:,}. "
            "Check that --type names the right column."
        )
    for type in types:
        if type in OWN_TYPES or len(type) > LONGEST_TYPE or "\0" in type:
            raise InputError(f"{type[:80]!r} cannot be the type of a link. Rename it.")
