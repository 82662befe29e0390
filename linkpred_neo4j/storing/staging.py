"""Turns the tidy tables into the nodes and relationships that will be stored, in batches."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading import Tidy, limits
from linkpred_neo4j.storing.description import (
    ATTRIBUTE,
    GROUP,
    HAS,
    LINK,
    MEMBER,
    OWN_TYPES,
    Description,
)
from linkpred_neo4j.storing.events import check_count, listed

NODE_BATCH = 20_000
LINK_BATCH = 50_000
# A batch is smaller where it would hold more events, or values of properties, than this.
VALUE_BATCH = 200_000
MOST_TYPES = 1_000
# Bytes in `attribute=value`. Neo4j cannot index much over 8,000.
LONGEST_KEY = 8_000
# Properties that a node's own columns must not overwrite.
RESERVED = ("id", "name", "_load", "_trust")

_NONE = (None, None)
_PROPERTY_NAMES = "SELECT DISTINCT unnest(json_keys(properties)) FROM nodes"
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
SELECT source, target, coalesce(type, '{LINK}') AS type, sum(weight) AS weight,
    count(*) AS events, CASE WHEN count(time) = count(*) THEN min(time) END AS time
FROM events GROUP BY ALL
UNION ALL
SELECT node, key, '{HAS}', 1, 1, NULL FROM features JOIN staged_extras USING (attribute, value)
UNION ALL
SELECT DISTINCT node, key, '{MEMBER}', 1, 1, NULL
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
_IN_ORDER = """
SELECT {columns} FROM ({rows})
JOIN (SELECT key AS source, place AS source_place FROM staged_nodes) USING (source)
JOIN (SELECT key AS target, place AS target_place FROM staged_nodes) USING (target)
ORDER BY type, least(source_place, target_place), greatest(source_place, target_place), source
"""
_REPEATED_EVENTS = f"""
FROM (SELECT * REPLACE (coalesce(type, '{LINK}') AS type) FROM events)
SEMI JOIN (FROM staged_links WHERE events > 1 AND ({{condition}})) USING (source, target, type)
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

    def only(self, rows: list[int]) -> "LinkBatch":
        columns = {key: [column[row] for row in rows] for key, column in self.properties.items()}
        return LinkBatch(self.type, self.sources[rows], self.targets[rows], columns)

    def newest(self) -> float | None:
        lasts = [times[-1] for times in self.properties.get("times", []) if times]
        firsts = [time for time in self.properties.get("time", []) if time is not None]
        return max(lasts + firsts, default=None)


class Staged:
    """One relationship for each pair and type. Attribute values and groups become nodes."""

    def __init__(self, tidy: Tidy) -> None:
        self.tidy = tidy
        self.types = tuple(
            row[0] for row in tidy.rows(f"SELECT DISTINCT coalesce(type, '{LINK}') FROM events")
        )
        self._keys = [row[0] for row in tidy.rows(_PROPERTY_NAMES)]
        _check_names(self.types, self._keys)
        tidy.db.execute(_STAGE)
        self.nodes: int = tidy.first("SELECT count(*) FROM staged_nodes")[0]
        self.links: int = tidy.first("SELECT count(*) FROM staged_links")[0]
        check_count(tidy.first("SELECT max(events) FROM staged_links")[0] or 0)
        if long := tidy.first("SELECT id FROM staged_extras WHERE strlen(id) > ?", LONGEST_KEY):
            raise InputError(
                f"The attribute {long[0][:80]!r}… has over {LONGEST_KEY:,} bytes. "
                "Check that --attribute names the right column."
            )

    def describe(self, net: Description, labels: list[str]) -> Description:
        """Widen a description to cover what is staged."""
        tidy = self.tidy
        attributes = tuple(dict.fromkeys(net.attributes + tidy.attributes))
        clock = net.clock or tidy.clock
        return net.but(
            types=tuple(sorted({*net.types, *self.types})) or (LINK,),
            attributes=attributes,
            attribute_label=labels[ATTRIBUTE] if attributes else None,
            group_label=labels[GROUP] if tidy.first("FROM members LIMIT 1") else net.group_label,
            properties=tuple(sorted({*net.properties, *map(_storable, self._keys)})),
            named=net.named or bool(tidy.first("FROM nodes WHERE name <> id LIMIT 1")),
            weighted=net.weighted or tidy.weighted,
            clock=clock,
            time="time" if clock else None,
        )

    def node_batches(self) -> Iterator[NodeBatch]:
        query = "SELECT key, id, name, properties FROM staged_nodes WHERE side = {} ORDER BY place"
        size = min(NODE_BATCH, VALUE_BATCH // (1 + len(self._keys)) + 1)
        for (side,) in list(self.tidy.rows("SELECT DISTINCT side FROM staged_nodes ORDER BY side")):
            for columns in self._columns(query.format(side), size):
                keys, ids, names, texts = (column.tolist() for column in columns)
                yield NodeBatch(side, keys, ids, names, [_properties(text) for text in texts])

    def link_batches(self, size: int = LINK_BATCH, condition: str = "true") -> Iterator[LinkBatch]:
        """Yield the links for which an SQL `condition` on `source`, `target` and `type` holds."""
        weight = "weight" if self.tidy.weighted else "nullif(weight, 1)"
        links = _IN_ORDER.format(
            columns=f"source, target, type, events, time, {weight}",
            rows=f"FROM staged_links WHERE {condition}",
        )
        # The events of repeated links come in the same order, so each link takes the next few.
        repeated = _REPEATED_EVENTS.format(condition=condition)
        in_order = _IN_ORDER.format(columns="time, weight", rows=repeated)
        events = self.tidy.rows(f"{in_order}, time NULLS LAST, weight")
        for sources, targets, types, counts, times, weights in self._columns(links, size):
            for rows in _runs(types, counts):
                type = types[rows.start]
                columns = {"time": times[rows].tolist(), "weight": weights[rows].tolist()}
                if counts[rows].max() > 1:
                    each = counts[rows].tolist()
                    lists = [listed(islice(events, n)) if n > 1 else _NONE for n in each]
                    columns["times"], columns["weights"] = map(list, zip(*lists, strict=True))
                used = {key: one for key, one in columns.items() if one.count(None) < len(one)}
                yield LinkBatch(
                    type, sources[rows], targets[rows], {} if type in OWN_TYPES else used
                )

    def _columns(self, query: str, size: int) -> Iterator[list[NDArray[Any]]]:
        """Yield a query's rows in batches, as an array for each column with its nulls masked."""
        with self.tidy.db.cursor() as cursor:
            cursor.execute("SET enable_progress_bar = false")
            ((rows,),) = cursor.execute(f"CREATE TEMP TABLE batches AS {query}").fetchall()
            for start in range(0, rows, size):
                cursor.execute(f"FROM batches WHERE rowid BETWEEN {start} AND {start + size - 1}")
                yield [np.asanyarray(column) for column in cursor.fetchnumpy().values()]


def _runs(types: NDArray[Any], counts: NDArray[Any]) -> Iterator[slice]:
    """Cut links where the type changes, and wherever they have had another batch of events."""
    parts = np.cumsum(counts) // VALUE_BATCH
    cuts = np.flatnonzero((types[1:] != types[:-1]) | (parts[1:] != parts[:-1])) + 1
    return starmap(slice, pairwise([0, *cuts.tolist(), len(types)]))


def _properties(text: str | None) -> dict[str, Any]:
    found = json.loads(text) if text and text != "{}" else {}
    return {_storable(key): value for key, value in found.items() if value is not None}


def _storable(key: str) -> str:
    return f"{key}_" if key in RESERVED else key


def _check_names(types: tuple[str, ...], properties: list[str]) -> None:
    if len(types) > MOST_TYPES:
        raise InputError(
            f"The links have {len(types):,} different types, and the limit is {MOST_TYPES:,}. "
            "Check that --type names the right column."
        )
    for type in types:
        if type in OWN_TYPES or not _allowed(type):
            raise InputError(f"{type[:80]!r} cannot be the type of a link. Rename it.")
    for key in properties:
        if not _allowed(key):
            raise InputError(f"{key[:80]!r} cannot name a property. Rename that column.")


def _allowed(name: str) -> bool:
    return 0 < len(name) <= limits.ID_LENGTH and "\0" not in name
