"""The one tidy form that every reader ends in, and every writer starts from."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import duckdb

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading import limits
from linkpred_neo4j.times import Clock

BATCH = 20_000
LINES_NAMED = 10

TABLES = {
    "nodes": "key BIGINT, side TINYINT, id VARCHAR, name VARCHAR, properties VARCHAR",
    "events": "source BIGINT, target BIGINT, type VARCHAR, time DOUBLE, weight DOUBLE",
    "features": "node BIGINT, attribute VARCHAR, value VARCHAR",
    "members": "group_id VARCHAR, node BIGINT, time DOUBLE",
}


@dataclass(frozen=True)
class Skipped:
    """Rows that were left out for one reason. `lines` holds the first few."""

    reason: str
    count: int
    lines: tuple[int, ...]
    unit: str = "line"

    def __str__(self) -> str:
        places = [str(line) for line in self.lines]
        if self.count > len(places):
            places.append(f"{self.count - len(places):,} more")
        if len(places) == 1:
            return f"Skipped {self.unit} {places[0]}: {self.reason}."
        return f"Skipped {self.unit}s {', '.join(places[:-1])} and {places[-1]}: {self.reason}."


@dataclass
class Report:
    """What became of the rows.

    Each row made a link (with groups, a membership), repeated one, was a self-loop or was
    skipped. Headers, comments and empty lines are not rows.
    """

    rows: int = 0
    events: int = 0
    repeats: int = 0
    self_loops: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def no_room(error: BaseException) -> InputError:
    reason = str(error).partition("\n")[0]
    return InputError(
        f"The work stopped ({reason}). Large inputs need room in the temporary folder: "
        "free some, or set TMPDIR to another."
    )


class Tidy:
    """A network as the DuckDB tables in `TABLES`, which spill to disk when they outgrow memory.

    Keys run from 0 without gaps, and `properties` is a JSON object of text values. In `events`,
    the source is the smaller key if the network is undirected, and side 0 if it is two-mode.
    """

    def __init__(self) -> None:
        self.name: str | None = None
        self.directed = False
        self.two_mode = False
        self.weighted = False
        self.clock: Clock | None = None
        self.attributes: tuple[str, ...] = ()
        self.report = Report()
        self._folder = TemporaryDirectory(prefix="linkpred-", ignore_cleanup_errors=True)
        self._names = 0
        self.db = duckdb.connect(
            config={
                "memory_limit": limits.MEMORY,
                "temp_directory": str(self.scratch_file()),
                # Each thread needs its own share of the memory.
                "threads": min(4, os.cpu_count() or 1),
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
            }
        )
        self.db.execute("SET enable_progress_bar = false")
        for table, columns in TABLES.items():
            self.db.execute(f"CREATE TABLE {table} ({columns})")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        # This is how DuckDB reports a Ctrl-C that comes during a query.
        for raised in (error, error and error.__cause__):
            if isinstance(raised, RuntimeError) and str(raised) == "Query interrupted":
                raise KeyboardInterrupt from error
        if isinstance(error, duckdb.IOException | duckdb.OutOfMemoryException):
            raise no_room(error) from error

    def close(self) -> None:
        """Free the tables and remove their temporary files."""
        self.db.close()
        self._folder.cleanup()

    def add(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        """Append rows, each with one value for every column of the table."""
        types = [column[1] for column in self.db.execute(f"FROM {table} LIMIT 0").description]
        # One JSON text for each column crosses into DuckDB far faster than Python values do.
        columns = ", ".join(f"unnest(?::JSON::{kind}[])" for kind in types)
        remaining = iter(rows)
        while batch := list(islice(remaining, BATCH)):
            texts = [json.dumps(column, default=str) for column in zip(*batch, strict=True)]
            self.db.execute(f"INSERT INTO {table} SELECT {columns}", texts)

    def rows(self, query: str, *parameters: object) -> Iterator[tuple[Any, ...]]:
        """Stream a query's rows. Other queries may run meanwhile."""
        with self.db.cursor() as cursor:
            cursor.execute("SET enable_progress_bar = false").execute(query, parameters)
            while batch := cursor.fetchmany(BATCH):
                yield from batch

    def first(self, query: str, *parameters: object) -> tuple[Any, ...]:
        """Give a query's first row, which is empty if there is none."""
        return self.db.execute(query, parameters).fetchone() or ()

    def scratch_name(self) -> str:
        """Give a name that no table or temporary file has yet."""
        self._names += 1
        return f"scratch_{self._names}"

    def scratch_file(self) -> Path:
        """Give a path for a temporary file, which goes when the tables do."""
        return Path(self._folder.name, self.scratch_name())
