"""Rows as they were read, whatever they were read from: numbered, and all text."""

import json
import math
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import islice
from numbers import Integral, Real

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading import limits
from linkpred_neo4j.reading.tidy import BATCH, LINES_NAMED, Skipped, Tidy

Row = tuple[int, Sequence[str]]

SAMPLE = 1_000


@dataclass
class Table:
    """A DuckDB relation with a `line` column, and the SQL that gives each column's text."""

    tidy: Tidy
    label: str
    relation: str
    columns: list[str]
    unit: str = "line"
    header: list[str] | None = None
    may_have_header: bool = False
    """The rows are as someone typed them, so titles and a header may be among them."""
    stored: str | None = None
    """The table that holds each row as a list of `cells`, where rows can differ in length."""
    skipped: list[Skipped] = field(default_factory=list)

    # What the format itself says about the links.
    directed: bool | None = None
    two_mode: bool = False
    decimal_comma: bool = False
    direction: int | None = None
    """The column that calls each link directed or undirected."""
    vertices: str | None = None
    """The table of a graph file's vertices, which the first two columns refer to."""

    def cell(self, column: int | None) -> str:
        """Give the SQL for a column's trimmed text, which is NULL where it is empty."""
        return "NULL::VARCHAR" if column is None else cleaned(self.columns[column])

    def name(self, column: int) -> str:
        """Give a column's header, or its number if it has none."""
        named = self.header[column] if self.header and column < len(self.header) else ""
        return named or str(column + 1)

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows that are not empty."""
        cells = ", ".join(f"coalesce({self.cell(n)}, '')" for n in range(len(self.columns)))
        query = f"SELECT line, [{cells}] FROM {self.relation} LIMIT {SAMPLE}"
        return [row for row in self.tidy.db.execute(query).fetchall() if any(row[1])]

    def start_after(self, line: int) -> None:
        """Leave out the rows down to `line`."""
        self.sample = [row for row in self.sample if row[0] > line]
        self.relation = f"(FROM {self.relation} WHERE line > {line})"

    def error(self, line: int, problem: str) -> InputError:
        """Make the error for a bad row."""
        return error_at(self.label, line, problem, self.unit)

    def skip(self, rows: str, reason: str) -> bool:
        """Account for the rows that `FROM rows` gives as left out, and tell if there are any."""
        count, lines = self.tidy.first(f"SELECT count(*), min(line, {LINES_NAMED}) FROM {rows}")
        if count:
            self.skipped.append(Skipped(reason, count, tuple(lines), self.unit))
        return bool(count)

    def drop_totals(self, relation: str, column: str, condition: str = "true") -> None:
        """Delete a last row whose `column` says Total, and account for it."""
        totals = (
            f"{relation} WHERE line = (SELECT max(line) FROM {relation} WHERE {column} NOTNULL) "
            f"AND lower({column}) IN ('total', 'totals') AND {condition}"
        )
        if self.skip(totals, "a row of totals"):
            self.tidy.db.execute(f"DELETE FROM {totals}")

    def check_length(self, relation: str, column: str) -> None:
        """Refuse an id or a type that is longer than the limit."""
        if found := self.tidy.first(
            f"SELECT line, {column} FROM {relation} WHERE length({column}) > {limits.ID_LENGTH} "
            "ORDER BY line LIMIT 1"
        ):
            raise self.error(
                found[0],
                f"the {column} {shown(found[1])} has {len(found[1]):,} characters, and the limit "
                f"is {limits.ID_LENGTH:,}. Shorten it.",
            )

    def note(self, message: str) -> None:
        """Add a remark about this table to the report."""
        self.tidy.report.notes.append(f"{self.label}: {message}")


def error_at(label: str, line: int, problem: str, unit: str = "line") -> InputError:
    """Make an error that says where in the input it is."""
    return InputError(f"{label}, {unit} {line}: {problem}")


def shown(text: str) -> str:
    """Quote a value for a message, cut short if it is long."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def cleaned(sql: str) -> str:
    """Give the SQL that trims a text, and writes each accented letter in its one usual way."""
    # Few cells are padded or hold more than ASCII, and looking is cheaper than mending.
    padding = r"[\s\pZ\x00\x0b\x{85}\x{200b}\x{feff}]+"
    mended = f"nullif(nfc_normalize(regexp_replace({sql}, '^{padding}|{padding}$', '', 'g')), '')"
    sound = f"strlen({sql}) = length({sql}) AND {sql} >= '!' AND reverse({sql}) >= '!'"
    return f"CASE WHEN {sound} THEN {sql} ELSE {mended} END"


def text_of(value: object) -> str:
    """Write a typed value as a cell. A missing value is empty, and 12.0 is "12"."""
    if isinstance(value, str):
        return value
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Integral):
        return str(value)
    if isinstance(value, Real):
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, date):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return value.decode() if isinstance(value, bytes) else str(value)


def table_of_rows(tidy: Tidy, label: str, rows: Iterable[Row], unit: str = "line") -> Table:
    """Make a table of rows of text, which may differ in length."""
    return stored_table(tidy, label, store_rows(tidy, rows), unit)


def store_rows(tidy: Tidy, rows: Iterable[Row]) -> str:
    """Put each row's `line` and `cells` in a new DuckDB table, and give its name."""
    relation = tidy.scratch_name()
    tidy.db.execute(f"CREATE TABLE {relation} (line BIGINT, cells VARCHAR[])")
    # One long text crosses into DuckDB several times faster than lists do. No input can hold
    # the marks that part it, as they are drawn at random.
    token = secrets.token_urlsafe(6)
    between_rows, between_cells = f"\x1e{token}", f"\x1f{token}"
    remaining = iter(rows)
    while True:
        lines, texts = [], []
        for line, cells in islice(remaining, BATCH):
            lines.append(line)
            texts.append(between_cells.join(cells))
        if not lines:
            break
        text = between_rows.join(texts)
        text.encode()  # Half a surrogate pair fails here, as the UnicodeError that it is.
        tidy.db.execute(
            f"INSERT INTO {relation} "
            "SELECT unnest(?::JSON::BIGINT[]), string_split(unnest(string_split(?, ?)), ?)",
            [json.dumps(lines), text, between_rows, between_cells],
        )
    return relation


def stored_table(tidy: Tidy, label: str, relation: str, unit: str = "line") -> Table:
    """Make a table of what `store_rows` stored."""
    (width,) = tidy.first(f"SELECT coalesce(max(len(cells)), 0) FROM {relation}")
    check_width(label, width)
    columns = [f"cells[{number}]" for number in range(1, width + 1)]
    return Table(tidy, label, relation, columns, unit, stored=relation)


def check_width(label: str, width: int) -> None:
    """Refuse a table with too many columns."""
    if width > limits.COLUMNS:
        raise InputError(
            f"{label} has {width:,} columns, and the limit is {limits.COLUMNS:,}. "
            "Keep only the columns that you need."
        )


class Fields(dict[str, int]):
    """Gives each field of a run of records a column, in the order in which they turn up."""

    def __init__(self, label: str) -> None:
        self.label = label

    def __missing__(self, name: str) -> int:
        check_width(self.label, len(self) + 1)
        return self.setdefault(name, len(self))

    def cells(self, record: Mapping[str, object]) -> list[str]:
        """Lay out one record as a row."""
        placed = {self[str(name)]: text_of(value) for name, value in record.items()}
        return [placed.get(column, "") for column in range(len(self))]
