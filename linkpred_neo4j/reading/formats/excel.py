"""Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading.files import File, check_unpacked
from linkpred_neo4j.reading.headers import TITLE_ROWS
from linkpred_neo4j.reading.table import Row, Table, shown, table_of_rows, text_of
from linkpred_neo4j.reading.tidy import Tidy
from linkpred_neo4j.reading.words import named_ends

_LAST_ROW = 1 << 20


def read_excel(tidy: Tidy, file: File, sheet: str | None, *, links: bool) -> Table:
    """Read the given sheet, or else the likeliest by its name, its header and its length."""
    table = table_of_rows(tidy, file.label, _read(tidy, file, sheet, links), "row")
    # Cells cannot run into each other here, so the rows need no check of their length.
    table.may_have_header, table.stored = True, None
    margin = min((n for _, row in table.sample for n, cell in enumerate(row) if cell), default=0)
    table.columns = table.columns[margin:]
    del table.sample
    return table


def _read(tidy: Tidy, file: File, sheet: str | None, links: bool) -> Iterator[Row]:
    with file.path.open("rb") as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
        try:
            with zipfile.ZipFile(stream) as archive:
                check_unpacked(file, sum(part.file_size for part in archive.infolist()))
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            yield from _rows(_choose(tidy, file, book.worksheets, sheet, links))
        except InputError:
            raise
        except Exception as error:  # openpyxl has no error of its own for a damaged workbook.
            raise InputError(
                f"{file.label} is a zip archive, but not a sound .xlsx workbook. "
                "Unpack it, or save it again as .xlsx or CSV."
            ) from error


def _choose(tidy: Tidy, file: File, sheets: list[Any], wanted: str | None, links: bool) -> Any:
    titles = ", ".join(shown(sheet.title) for sheet in sheets)
    if wanted is not None:
        for sheet in sheets:
            if sheet.title.strip().casefold() == wanted.strip().casefold():
                return sheet
        raise InputError(f"{file.label} has no sheet {shown(wanted)}. Choose from {titles}.")
    usual = ("edges", "links", "connections") if links else ("nodes", "vertices", "elements")
    filled = [s for s in sheets if s.sheet_state == "visible" and next(_rows(s), None)] or sheets

    def promise(sheet: Any) -> tuple[bool, bool, int]:
        rows = [cells for _, cells in islice(_rows(sheet), TITLE_ROWS)]
        headed = any(named_ends(cells) for cells in rows)
        return sheet.title.strip().casefold() in usual, headed == links, len(rows)

    chosen = max(filled, key=promise)
    if len(filled) > 1:
        advice = " For another, give --sheet." if links else ""
        tidy.report.notes.append(
            f"{file.label}: read the sheet {shown(chosen.title)}, of {titles}.{advice}"
        )
    return chosen


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
    for number, values in enumerate(islice(sheet.iter_rows(values_only=True), _LAST_ROW), 1):
        cells = [text_of(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells
