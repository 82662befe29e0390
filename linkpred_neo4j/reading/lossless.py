"""The .linkpred file, which loads back to the very same network.

It is gzipped JSON Lines. The first line describes the network, and each later one is a table's
name and a batch of its rows.
"""

import json
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any, get_args

import duckdb

from linkpred_neo4j.errors import FormatVersionError, InputError
from linkpred_neo4j.reading import limits
from linkpred_neo4j.reading.files import File
from linkpred_neo4j.reading.options import ReadOptions
from linkpred_neo4j.reading.tidy import TABLES, Tidy
from linkpred_neo4j.times import Clock

VERSION = 1
START = rb'\{\s*"format":\s*"linkpred"'

_FLAGS = ("directed", "two_mode", "weighted")
_FAULTS = """
    FROM nodes WHERE (
        side IN (0, $two_mode::INT) AND length(id) BETWEEN 1 AND $longest
        AND key BETWEEN 0 AND (SELECT count(*) - 1 FROM nodes)
        AND coalesce(try(json_type(properties)) = 'OBJECT', properties IS NULL)
    ) IS NOT true
    UNION ALL BY NAME
    SELECT 1 AS fault FROM nodes
    HAVING count(DISTINCT key) < count(*) OR count(DISTINCT (side, id)) < count(*)
    UNION ALL BY NAME
    SELECT 1 AS fault FROM events
    LEFT JOIN nodes s ON s.key = source LEFT JOIN nodes t ON t.key = target
    WHERE (
        s.side = 0 AND t.side = $two_mode::INT AND isfinite(weight) AND isfinite(coalesce(time, 0))
        AND (source < target OR (source > target AND ($two_mode OR $directed)))
    ) IS NOT true
    UNION ALL BY NAME
    SELECT 1 AS fault FROM (
        SELECT node, attribute || value AS text FROM features
        UNION ALL SELECT node, group_id FROM members
    ) LEFT JOIN nodes ON key = node WHERE key IS NULL OR text IS NULL
    LIMIT 1
"""


def lossless_lines(tidy: Tidy) -> Iterator[str]:
    """Yield the lines of the file."""
    facts = {name: getattr(tidy, name) for name in (*_FLAGS, "clock", "attributes")}
    first = {"format": "linkpred", "version": VERSION, **facts, "rows": _counts(tidy)}
    yield json.dumps(first) + "\n"
    for table in TABLES:
        rows = tidy.rows(f"FROM {table}")
        while batch := list(islice(rows, 200)):
            yield json.dumps([table, batch], separators=(",", ":")) + "\n"


def read_lossless(tidy: Tidy, file: File, options: ReadOptions) -> None:
    """Fill the tidy tables from the file, and check that they hold together."""
    try:
        with file.path.open("rb") as lines:
            facts = json.loads(next(lines))
            if facts["version"] > VERSION:
                raise FormatVersionError(
                    f"{file.label} has format version {facts['version']}, and this release reads "
                    f"up to {VERSION}. Upgrade linkpred-neo4j."
                )
            _fill(tidy, facts, map(json.loads, lines))
    except (
        *(ValueError, LookupError, TypeError, RecursionError),
        *(duckdb.DataError, duckdb.ProgrammingError),
    ) as error:
        raise InputError(f"{file.label} is damaged or cut short. Export it again.") from error
    _check_options(tidy, file, options)
    pairs = "SELECT count(*) FROM (SELECT DISTINCT source, target FROM events)"
    tidy.report.rows = tidy.report.events = facts["rows"]["events"]
    tidy.report.repeats = tidy.report.rows - tidy.first(pairs)[0]


def _counts(tidy: Tidy) -> dict[str, int]:
    return {table: tidy.first(f"SELECT count(*) FROM {table}")[0] for table in TABLES}


def _fill(tidy: Tidy, facts: dict[str, Any], batches: Iterator[Any]) -> None:
    tidy.directed, tidy.two_mode, tidy.weighted = (bool(facts[flag]) for flag in _FLAGS)
    tidy.clock, tidy.attributes = facts["clock"], tuple(map(str, facts["attributes"]))
    for table, run in groupby(batches, key=lambda batch: batch[0]):
        if table not in TABLES:
            raise ValueError(table)
        tidy.add(table, (row for _, rows in run for row in rows))
    given = {"two_mode": tidy.two_mode, "directed": tidy.directed, "longest": limits.ID_LENGTH}
    faulty = tidy.db.execute(_FAULTS, given).fetchone()
    if faulty or _counts(tidy) != facts["rows"] or tidy.clock not in (None, *get_args(Clock)):
        raise ValueError("The tables do not hold together.")


def _check_options(tidy: Tidy, file: File, options: ReadOptions) -> None:
    columns = ("source", "target", "weight", "time", "type")
    clashes = {
        **{name: getattr(options, name) is not None for name in columns},
        "directed": options.directed not in (None, tidy.directed),
        "two-mode": options.two_mode and not tidy.two_mode,
        "groups": options.groups and not tidy.first("FROM members LIMIT 1"),
        "nodes": bool(options.nodes),
        "attribute": not set(options.attributes) <= set(tidy.attributes),
    }
    if name := next((name for name, clash in clashes.items() if clash), None):
        raise InputError(
            f"{file.label} holds a whole network, and --{name} cannot change it. "
            "Load it as a network of its own, without that option."
        )
    if options.clock and tidy.clock not in (None, options.clock):
        raise InputError(
            f"{file.label} has {tidy.clock} times, and the network has {options.clock} times. "
            "Load it as a network of its own."
        )
