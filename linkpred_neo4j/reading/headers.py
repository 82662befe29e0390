"""Where a typed table starts: its titles, its header, and rows that do not fit under it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading.table import Row, Table, cleaned, shown
from linkpred_neo4j.reading.tidy import LINES_NAMED, Skipped
from linkpred_neo4j.reading.words import is_known, named_ends

Cells = Sequence[str]

TITLE_ROWS = 30

_NUMERIC = re.compile(r"[-+]?[.,]?\d[-+\d.,:/ eETZ]*")


def is_numeric(cell: str) -> bool:
    """Tell whether a cell looks like a number or a date."""
    return bool(_NUMERIC.fullmatch(cell))


def settle_link_header(
    table: Table,
    header: bool | None,
    names: Sequence[str] = (),
    is_node: Callable[[str], bool] | None = None,
) -> None:
    """Take the titles and header off a table of links. `names` are columns that were asked for."""
    wanted = {name.strip().casefold() for name in names if not name.lstrip("-").isdigit()}

    def is_plainly_header(cells: Cells) -> bool:
        asked_for = wanted and wanted <= {cell.casefold() for cell in cells}
        return header is not False and bool(asked_for or _names_ends(table, cells))

    def has_header(first: Row) -> bool:
        if header is not None:
            return header
        if wanted or is_plainly_header(first[1]):
            return True
        if is_node and any(is_node(cell) for cell in first[1][:2] if cell):
            return False
        return len(table.columns) > 1 and _guess_link_header(table, first)

    settle_header(table, is_plainly_header, has_header)


def settle_header(
    table: Table, is_plainly_header: Callable[[Cells], bool], has_header: Callable[[Row], bool]
) -> None:
    """Skip any titles, and take the next row as the header if `has_header` says that it is."""
    if not table.may_have_header or not table.sample:
        return
    table.may_have_header = False
    titles = [line for line, _ in table.sample[: _count_titles(table.sample, is_plainly_header)]]
    if titles:
        lines = tuple(titles[:LINES_NAMED])
        table.skipped.append(Skipped("text above the table", len(titles), lines, table.unit))
        table.start_after(titles[-1])
    line, cells = first = table.sample[0]
    if has_header(first):
        table.start_after(line)
        table.header = list(cells)
        _check_under_header(table, line)
        _skip_rule(table)
    else:
        _check_without_header(table)


def _names_ends(table: Table, cells: Cells) -> bool:
    """A row such as user1,user2 heads the table only if the ids in it look different."""
    if (ends := named_ends(cells)) is None:
        return False
    source, target = (cells[end] for end in ends)
    if source[:-1] != target[:-1]:
        return True
    others = [row for _, row in table.sample if list(row) != list(cells)]
    ids = (row[end] for row in others for end in ends)
    return bool(others) and not any(id.startswith(source[:-1]) for id in ids)


def _width(cells: Cells) -> int:
    return max((place for place, cell in enumerate(cells, 1) if cell), default=0)


def _count_titles(rows: list[Row], is_plainly_header: Callable[[Cells], bool]) -> int:
    usual = Counter(_width(cells) for _, cells in reversed(rows)).most_common(1)[0][0]
    for place, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        if _width(cells) >= usual and is_plainly_header(cells):
            below = {cell for _, row in rows[place + 1 :] for cell in row[:2]} - {""}
            if not any(all(row[:2]) and row[0] in below for _, row in rows[:place]):
                return place
    titles = 0
    for place, (line, cells) in enumerate(rows[:-1][:TITLE_ROWS]):
        alone = usual > 1 and sum(map(bool, cells)) == 1
        if not alone and _width(cells) == usual:
            break
        set_apart = rows[place + 1][0] > line + 1 and not is_numeric(cells[0])
        if set_apart or (alone and place == titles):
            titles = place + 1
    return titles


def _guess_link_header(table: Table, first: Row) -> bool:
    """Judge a first row whose words do not name the two ends, by the rows below it."""
    line, cells = first
    below = [row for _, row in table.sample if row != cells]
    filled = [(cell, [row[n] for row in below if row[n]]) for n, cell in enumerate(cells) if cell]
    above_numbers = [cell for cell, column in filled if column and all(map(is_numeric, column))]
    if any(map(is_known, above_numbers)):
        return True
    if any(is_numeric(cell) or cell in column for cell, column in filled):
        return False
    if _ends_recur(table, first):
        return False
    known = [is_known(cell) for cell, _ in filled]
    if above_numbers or any(known):
        if not all(known):
            table.note(f"took {table.unit} {line} for a header. If it is a link, give --no-header.")
        return True
    if not below or all(_shape(cell) in map(_shape, column) for cell, column in filled):
        return False
    raise table.error(
        line,
        f"{shown(', '.join(cell for cell, _ in filled))} could be a header or a link. "
        "Say which with --header or --no-header.",
    )


def _ends_recur(table: Table, first: Row) -> bool:
    """Tell whether one of the row's first two cells turns up again, in another kind of row."""
    line, ends = first[0], list(first[1][:2])
    if any(row[:2] != ends and set(row[:2]) & set(ends) - {""} for _, row in table.sample[1:]):
        return True
    pair = f"[{', '.join(table.cell(column) for column in range(len(ends)))}]"
    query = f"FROM {table.relation} WHERE line > {line} AND list_has_any({pair}, $1)"
    return bool(table.tidy.first(f"{query} AND {pair} != $1 LIMIT 1", ends))


def _shape(cell: str) -> str:
    """Ids that differ only in their digits, or are single letters, have one shape."""
    return "a" if len(cell) == 1 else re.sub(r"\d+", "0", cell)


def _overflow(table: Table, width: int, allowed: str) -> tuple[int, int] | None:
    """Find the first row with a cell past `width` that does not match `allowed`."""
    if not table.stored or width >= len(table.columns):
        return None
    extra = f"list_transform(cells[{width + 1}:], lambda cell: coalesce({cleaned('cell')}, ''))"
    found = table.tidy.first(
        f"SELECT line, len(cells) FROM {table.relation} WHERE len(cells) > {width} "
        f"AND NOT regexp_full_match(array_to_string({extra}, ''), ?) ORDER BY line LIMIT 1",
        allowed,
    )
    return (found[0], found[1]) if found else None


def _misfit(table: Table, line: int, cells: int, other: str) -> InputError:
    return table.error(
        line,
        f"this row has {cells} cells, but {other}. If a value holds the separator, put it in "
        'quotes, like "Lee, Ann".',
    )


def _check_under_header(table: Table, line: int) -> None:
    if not (table.stored and table.header):
        return
    (width,) = table.tidy.first(f"SELECT len(cells) FROM {table.stored} WHERE line = {line}")
    if found := _overflow(table, width, ""):
        raise _misfit(table, *found, f"the header has {width}")
    table.columns, table.header = table.columns[:width], table.header[:width]
    # Files that were joined end to end repeat their header.
    again = f"cells = (SELECT cells FROM {table.stored} WHERE line = {line})"
    if table.skip(f"{table.relation} WHERE {again}", "the header again"):
        table.relation = f"(FROM {table.relation} WHERE NOT {again})"
        table.sample = [row for row in table.sample if row[1][:width] != table.header]


def _skip_rule(table: Table) -> None:
    """Dashes under the header are a rule, or stand in a row of units."""
    for line, cells in table.sample[:1]:
        if sum(bool(re.fullmatch(r":?[-–=]+:?", cell)) for cell in cells) > 1:
            table.skipped.append(Skipped("dashes under the header", 1, (line,), table.unit))
            table.start_after(line)


def _check_without_header(table: Table) -> None:
    """A number may be left off the end of a row, but more words mean that a name was split."""
    widths = Counter(_width(cells) for _, cells in table.sample if _width(cells) > 1)
    usual = min(widths, key=lambda width: (-widths[width], width), default=2)
    if found := _overflow(table, usual, r"[-+\d.,:/ eETZ]*|#.*"):
        raise _misfit(table, *found, f"most have {usual}")
