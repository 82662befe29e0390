"""Weights and times, from the text in the `links` table to numbers.

The spelling of a number or a date is settled for a whole column, never cell by cell.
"""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading.options import ReadOptions
from linkpred_neo4j.reading.table import Table, shown
from linkpred_neo4j.times import DAY, AmbiguousDateError, Clock, clock_of, parse_time

_ISO = r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d{1,9})?Z?)?"
_LONGEST = 60
_SPREADSHEET_1970 = 25_569


def weights(table: Table, options: ReadOptions) -> str | None:
    """Give the SQL for each link's weight, or None if the column holds no weights."""
    if not _has_values(table, "weight"):
        return None
    if not _first_misfit(table, "weight", _as_number("weight")):
        if table.decimal_comma:
            _refuse_doubtful_points(table)
        return _as_number("weight")
    point, comma = (_convert(table, "weight", partial(_number, decimal=mark)) for mark in ".,")
    either = f"coalesce({point}, {comma})"
    if options.weight is None and _leave_out(table, "weight", either):
        return None
    advice = "Correct it, or give --weight none to load without weights."
    fitting = [sql for sql in (point, comma) if not _first_misfit(table, "weight", sql)]
    if len(fitting) == 2 and not table.decimal_comma:
        differing = _first_misfit(table, "weight", f"CASE WHEN {point} = {comma} THEN 1 END")
        if differing:
            raise table.error(
                differing[0],
                f"the comma in the weight {shown(differing[1])} could mark thousands or "
                f"decimals. Write it without a comma. {advice}",
            )
    if fitting:
        return fitting[-1]
    if found := _first_misfit(table, "weight", either):
        raise table.error(found[0], f"the weight {shown(found[1])} is not a number. {advice}")
    line, text = max(_first_misfit(table, "weight", sql) for sql in (point, comma))
    raise table.error(
        line, f"the weight {shown(text)} has another decimal mark than those above it. {advice}"
    )


def _refuse_doubtful_points(table: Table) -> None:
    """Where semicolons part the cells, 950 and 1.250 are as likely to be whole numbers."""
    grouped, bare, line, text = table.tidy.first(
        "SELECT bool_and(regexp_full_match(weight, ?)), bool_or(NOT contains(weight, '.')), "
        "min(line) FILTER (contains(weight, '.')), "
        "arg_min(weight, line) FILTER (contains(weight, '.')) FROM links",
        r"-?(0|[1-9]\d{0,2}(\.\d{3})?)",
    )
    if grouped and bare and line:
        raise table.error(
            line,
            f"the point in the weight {shown(text)} could mark thousands or decimals. "
            f"Write such weights like {text.replace('.', '')} or {text.replace('.', ',')}.",
        )


def times(table: Table, heading: str, options: ReadOptions) -> tuple[str, Clock] | None:
    """Give the SQL for each link's time and its clock, or None if the column holds no times."""
    if not _has_values(table, "time"):
        return None
    number = _as_number("time")
    if not _first_misfit(table, "time", number) and (
        found := _numbered_times(table, heading, options.clock)
    ):
        return found
    clock = options.clock or "calendar"
    iso = f"CASE WHEN regexp_full_match(time, '{_ISO}') THEN epoch(try_cast(time AS TIMESTAMP)) END"
    if clock == "calendar" and not _first_misfit(table, "time", iso):
        return iso, clock

    readers = [partial(parse_time, clock=clock, day_first=options.day_first)]
    if options.day_first is None:
        readers += [partial(readers[0], day_first=order) for order in (True, False)]
    # Trying a few cells first spares a pass over the whole column for each wrong order.
    query = "SELECT time FROM links WHERE time IS NOT NULL ORDER BY hash(line) LIMIT 200"
    few = list(table.tidy.rows(query))
    fitting: list[str] = []
    for reader in readers:
        if all(_attempt(reader, text) is not None for (text,) in few):
            sql = _convert(table, "time", reader)
            if not _first_misfit(table, "time", sql):
                fitting.append(sql)
                if reader is readers[0]:
                    break
    if len(fitting) == 1:
        return fitting[0], clock
    readings = fitting or [_convert(table, "time", reader) for reader in readers[-2:]]
    either = _either(readings)
    if options.time is None and options.clock is None and _leave_out(table, "time", either):
        return None
    raise _time_error(table, readings, bool(fitting), clock, options.day_first)


def _time_error(
    table: Table, readings: list[str], ambiguous: bool, clock: Clock, day_first: bool | None
) -> InputError:
    if ambiguous:
        line, text = _first_misfit(table, "time", f"CASE WHEN {' = '.join(readings)} THEN 1 END")
        return table.error(
            line,
            f"the date {shown(text)} could have the day or the month first, and no other date "
            "settles it. Say which with --day-first or --month-first.",
        )
    line, text = _first_misfit(table, "time", _either(readings)) or max(
        _first_misfit(table, "time", sql) for sql in readings
    )
    problem = f"the date {shown(text)} has its day and month in another order than those above it."
    try:
        with suppress(AmbiguousDateError):
            parse_time(text[:_LONGEST], clock, day_first=day_first)
    except InputError as error:
        problem = f"t{str(error)[1:]}"
    return table.error(line, f"{problem} To load without times, give --time none.")


def _either(readings: list[str]) -> str:
    """Give SQL that is NULL only for a cell that is no time on any clock."""
    return f"coalesce({', '.join([*readings, _as_number('time')])})"


def _numbered_times(table: Table, heading: str, wanted: Clock | None) -> tuple[str, Clock] | None:
    """Read a column of numbers, unless each must be read as a date."""
    number = _as_number("time")
    smallest, largest, whole = table.tidy.first(
        f"SELECT min(t), max(t), bool_and(t = floor(t)) FROM (SELECT {number} AS t FROM links)"
    )
    clock, divisor = clock_of(smallest, largest, whole)
    if wanted == "plain" or (wanted == "years" and max(-smallest, largest) < 10_000):
        return number, wanted
    if clock == "plain" and wanted != "years":
        with suppress(InputError):  # Dates without separators, such as 20240331.
            if whole and min(parse_time(end, "calendar") for end in (smallest, largest)) > -4e9:
                dates = _convert(table, "time", partial(parse_time, clock="calendar"))
                if smallest > 1e7 and not _first_misfit(table, "time", dates):
                    return dates, "calendar"
        if smallest >= 15_000 and largest < 60_000:
            if "date" in heading.casefold():
                table.note(f"read {shown(heading)} as a spreadsheet's day numbers.")
                return f"round(({number} - {_SPREADSHEET_1970}) * {DAY})", "calendar"
            table.note(
                f"read {shown(heading)} as plain numbers. If they are a spreadsheet's dates, "
                "head the column 'date'."
            )
    if divisor > 1 and clock_of(smallest, smallest, whole) == ("calendar", divisor / 1000):
        return None  # Seconds and milliseconds are mixed.
    return (f"{number} / {divisor}", clock) if wanted in (None, clock) else None


def _as_number(column: str) -> str:
    number = f"try_cast({column} AS DOUBLE)"
    return f"CASE WHEN isfinite({number}) THEN {number} END"


def _number(text: str, decimal: str) -> float:
    """Read a number with the given decimal mark, and perhaps marks between its thousands."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    between = "[ '’,]" if decimal == "." else "[ '’.]"
    whole = rf"[-+]?([1-9]\d{{0,2}}({between}\d{{3}})+|\d*)"
    if not re.fullmatch(rf"{whole}([{decimal}]\d*)?([eE][-+]?\d\d?)?", text):
        raise ValueError(text)
    return float(re.sub(between, "", text).replace(",", "."))


def _has_values(table: Table, column: str) -> bool:
    return bool(table.tidy.first(f"FROM links WHERE {column} IS NOT NULL LIMIT 1"))


def _first_misfit(table: Table, column: str, sql: str) -> tuple[int, str]:
    """Give the line and text of the first cell that `sql` cannot read, or an empty tuple."""
    return table.tidy.first(
        f"SELECT line, {column} FROM links WHERE {column} IS NOT NULL AND ({sql}) IS NULL "
        "ORDER BY line LIMIT 1"
    )


def _leave_out(table: Table, column: str, sql: str) -> bool:
    """A column that only its header brought in is dropped if none of it can be read."""
    if table.tidy.first(f"FROM links WHERE ({sql}) IS NOT NULL LIMIT 1"):
        return False
    line, text = _first_misfit(table, column, sql)
    table.note(
        f"loaded without {column}s, as no value under that heading is one "
        f"({table.unit} {line} has {shown(text)})."
    )
    return True


def _attempt(read: Callable[[str], float], text: str) -> float | None:
    try:
        return read(text) if len(text) <= _LONGEST else None
    except ValueError:
        return None


def _convert(table: Table, column: str, read: Callable[[str], float]) -> str:
    """Read each different text once, and give the SQL that looks up the result, or NULL."""
    tidy = table.tidy
    lookup = tidy.scratch_name()
    tidy.db.execute(f"CREATE TABLE {lookup} (text VARCHAR, number DOUBLE)")
    texts = tidy.rows(f"SELECT DISTINCT {column} FROM links WHERE {column} IS NOT NULL")
    tidy.add(lookup, ((text, _attempt(read, text)) for (text,) in texts))
    return f"(SELECT number FROM {lookup} WHERE text = links.{column})"
