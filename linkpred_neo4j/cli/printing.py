"""Prints rows as a table for people, or as JSON or CSV for programs."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from linkpred_neo4j.cli.app import Output
from linkpred_neo4j.feedback import make_way, note, printable

if TYPE_CHECKING:
    from linkpred_neo4j.results import Rows

# Columns are sized on this many rows, so that a long table can be streamed.
_SIZED_ON = 1_000


def show(rows: "Rows[Any]", out: Output, *, table: Sequence[str] | None = None) -> None:
    """Print rows and their caption. `table` picks the columns that a table has room for."""
    if rows or not (rows.caption and out.for_people):
        show_stream(rows, table if table and out.format == "table" else rows.columns, out)
    if rows.caption:
        (say if out.for_people else note)(rows.caption)


def show_stream(rows: Iterable[Any], columns: Sequence[str], out: Output) -> None:
    from linkpred_neo4j.output import write_rows, write_text

    records = ({column: getattr(row, column) for column in columns} for row in rows)
    # Nothing is printed until the first answer is in, so a refusal leaves no half of a list.
    records = chain(list(islice(records, 1)), records)  # type: ignore[assignment]
    if out.format != "table":
        write_rows(records, columns, out.format, out.path)  # type: ignore[arg-type]
    elif out.path:
        write_text(_table(records), out.path)
    else:
        lines = _table(records)
        verbatim(next(lines, ""), end="")
        sys.stdout.writelines(lines)


def show_one(row: Any, out: Output) -> None:
    """Print one row: as a JSON object, or with a line for each field that has a value."""
    from linkpred_neo4j.output import write_text
    from linkpred_neo4j.results import cell_text, columns_of

    record = {column: getattr(row, column) for column in columns_of(type(row), named=True)}
    if out.format == "json":
        write_text([json.dumps(record, indent=2, default=str), "\n"], out.path)
    elif out.format == "table":
        texts = {key.replace("_", " "): printable(cell_text(one)) for key, one in record.items()}
        width = max(len(key) for key, text in texts.items() if text)
        write_text((f"{key:{width}}  {text}\n" for key, text in texts.items() if text), out.path)
    else:
        show_stream([row], list(record), out)


def say(text: str) -> None:
    verbatim(printable(text))


def verbatim(text: str, end: str = "\n") -> None:
    make_way()
    print(text, end=end)


def _table(records: Iterator[Mapping[str, Any]]) -> Iterator[str]:
    from linkpred_neo4j.results import cell_text

    rows = map(_with_names, records)
    first = list(islice(rows, _SIZED_ON))
    if not first:
        note("No results.")
        return
    columns = [key for key in first[0] if any(cell_text(row[key]) for row in first)]
    columns = list(first[0]) if len(first) == _SIZED_ON else columns
    numeric = {key for key in columns if any(type(row[key]) in (int, float) for row in first)}

    def cells(row: Mapping[str, Any]) -> list[str]:
        return [printable(cell_text(row[key])) for key in columns]

    widths = [max(map(_width, each)) for each in zip(columns, *map(cells, first), strict=True)]

    def line(texts: Sequence[str]) -> str:
        padded = (
            gap + text if key in numeric else text + gap
            for key, text, width in zip(columns, texts, widths, strict=True)
            for gap in [" " * (width - _width(text))]
        )
        return "  ".join(padded).rstrip() + "\n"

    yield line(columns)
    yield line(["-" * width for width in widths])
    yield from map(line, map(cells, chain(first, rows)))


def _with_names(record: Mapping[str, Any]) -> dict[str, Any]:
    """Fold each name into the cell of its id."""
    folded = {key: value for key, value in record.items() if not key.endswith(("_name", "_names"))}
    for key, id in folded.items():
        if (name := record.get(f"{key}_name")) and name != id:
            folded[key] = f"{name} ({id})"
        elif names := record.get(f"{key}_names"):
            folded[key] = [name or one for one, name in zip(id, names, strict=True)]
    return folded


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
