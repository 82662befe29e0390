"""Delimited text: CSV, TSV, and the space-separated lists of SNAP, KONECT and NetworkX."""

import ast
import csv
import glob
import re
import sys
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from pathlib import Path

from linkpred_neo4j.feedback import counted
from linkpred_neo4j.output import restore_formula
from linkpred_neo4j.reading.files import File
from linkpred_neo4j.reading.formats.records import Items, read_items
from linkpred_neo4j.reading.headers import TITLE_ROWS
from linkpred_neo4j.reading.table import SAMPLE, Row, Table, store_rows, stored_table
from linkpred_neo4j.reading.tidy import Tidy
from linkpred_neo4j.reading.words import named_ends

_SEPARATORS = "\t;,|"
_MARKS = "#%"
_NUMBERS = r"[-+.\deE]+(\s+[-+.,\deE]+)+"
_KONECT = r"%\s*(sym|asym|bip)\b\s*(\w*)"
# A line of only these is no comment and has no quotes, so each separator in it ends a cell.
_PLAIN = b"\t\n" + bytes(range(32, 127)).translate(None, b"\"'`#%")
_BEYOND_ASCII = bytes(range(128, 256))
_BLOCK = 1 << 17  # Two of them, at four bytes a character, fit DuckDB's longest line.


def read_delimited(tidy: Tidy, file: File, header: bool | None, *, links: bool) -> Table:
    """Read a table of links or, with `links` false, of nodes, which may have just one column."""
    head = [line.strip() for _, line in islice(file.lines(), SAMPLE) if line.strip()]
    body = [line for line in head if not line.startswith((*_MARKS, "```"))] or head
    if links and body and all(re.fullmatch(r"\S+ \S+ \{.*\}", line) for line in body):
        return read_items(tidy, file.label, _networkx_triples(file), "line", header=False)
    separator = _separator(body, links)
    splitter = _Splitter(file, separator, body)
    if links and header is not False:
        splitter.find_commented_header(head, body)
    table = stored_table(tidy, file.label, _store(tidy, splitter))
    table.may_have_header = True
    table.decimal_comma = separator == ";"
    if links and head and (konect := re.match(_KONECT, head[0])):
        # In a "dynamic" network the third column says whether a link comes or goes.
        third = "change" if konect[2] == "dynamic" else "weight"
        table.header = ["source", "target", third, "time"][: len(table.columns)]
        table.may_have_header = False
        table.directed, table.two_mode = konect[1] == "asym", konect[1] == "bip"
    elif splitter.comments:
        count, first = splitter.comments, splitter.first_comment
        table.note(f"passed over {counted(count, 'comment line')}, from line {first}.")
    return table


def _store(tidy: Tidy, splitter: "_Splitter") -> str:
    """Split lines here down to the last that needs care. DuckDB does the rest far faster."""
    rest, mark = tidy.scratch_file(), splitter.separator
    # Python also takes some characters beyond ASCII for spaces.
    last = _copy_plain_end(splitter.file, rest, _PLAIN + _BEYOND_ASCII if mark else _PLAIN)
    relation = store_rows(tidy, takewhile(lambda row: row[0] <= last, splitter.rows()))
    words = "list_filter(string_split(replace(text, chr(9), ' '), ' '), lambda word: word != '')"
    cells = f"string_split(text, '{mark}')" if mark else words
    tidy.db.execute(
        f"""
        INSERT INTO {relation} SELECT row_number() OVER () + {last}, coalesce({cells}, [''])
        FROM read_csv(?, columns = {{text: 'VARCHAR'}}, delim = chr(31), quote = '',
            header = false, auto_detect = false)
        """,
        [glob.escape(str(rest))],
    )
    rest.unlink()
    return relation


def _copy_plain_end(file: File, path: Path, plain: bytes) -> int:
    """Copy the plain lines that a file ends with, and count the lines before them."""
    before = lines = 0
    with file.text(newline=None) as stream, path.open("wb") as copy:
        while text := stream.read(_BLOCK):
            end = stream.readline(_BLOCK)
            if len(end) == _BLOCK:  # Only the splitter takes lines this long.
                copy.truncate(0)
                return sys.maxsize
            block = (text + end).encode()
            lines += block.count(b"\n") + (not block.endswith(b"\n"))
            if odd := block.translate(None, plain)[-1:]:
                block = block.rpartition(odd)[2].partition(b"\n")[2]
                before = lines - len(block.splitlines())
                copy.truncate(copy.seek(0))
            copy.write(block)
    return before


def _separator(lines: list[str], links: bool) -> str | None:
    """Choose what parts the cells: the mark on most lines, or None for any run of spaces."""
    for line in lines[:TITLE_ROWS]:
        for mark in _SEPARATORS:
            if mark in line and named_ends(line.split(mark)):
                return mark
    lines = [re.sub(r'"[^"]*"', "_", line) for line in lines]
    if all(re.fullmatch(_NUMBERS, line) for line in lines) and any(" " in line for line in lines):
        return None
    shares = {mark: sum(mark in line for line in lines) for mark in _SEPARATORS}
    best = max(shares, key=lambda mark: shares[mark])
    if best == "," and all(re.fullmatch(r"[^\s,]+ [^\s,]+ -?\d+(,\d+)?", line) for line in lines):
        return None
    if links:
        if 2 * shares[best] >= len(lines):
            return best
        return None if 2 * sum(len(line.split()) > 1 for line in lines) > len(lines) else "\t"
    if 2 * shares[best] > len(lines):
        return best
    # A single column of names has spaces too, but not the same number on every line.
    widths = {len(line.split()) for line in lines}
    return None if len(widths) == 1 and lines[0].lower().startswith("id ") else "\t"


class _Splitter:
    """Splits lines into cells, and tells comments from ids such as #python."""

    def __init__(self, file: File, separator: str | None, sample: list[str]) -> None:
        self.file = file
        self.separator = separator
        self.widths = {len(line.split(separator)) for line in sample}
        self.numbered = all(line[0].isdigit() for line in sample[1:] or sample)
        self.commented_header: str | None = None
        self.comments = 0
        self.first_comment = 0

    def rows(self) -> Iterator[Row]:
        lines, separator, marks = self.file.lines(), self.separator, (*_MARKS, "`")
        for number, line in lines:
            if line.lstrip(" ").startswith(marks):
                if line.strip() == self.commented_header:
                    line = line.lstrip(_MARKS + " ")
                elif self._is_comment(line.strip()):
                    self.comments += 1
                    self.first_comment = self.first_comment or number
                    continue
            if '"' in line:
                cells = self._quoted(number, line, lines)
            else:
                cells = line.rstrip("\r\n").split(separator)
            yield number, [restore_formula(cell) for cell in cells] if "'" in line else cells

    def find_commented_header(self, head: list[str], body: list[str]) -> None:
        """Look for a header such as "# FromNodeId ToNodeId" among the opening comments."""
        if body and not named_ends(body[0].split(self.separator)):
            for line in head[: head.index(body[0]) + 1]:
                cells = line.lstrip(_MARKS + " ").split(self.separator)
                if len(cells) in self.widths and named_ends(cells) == (0, 1):
                    self.commented_header = line

    def _is_comment(self, line: str) -> bool:
        if line.startswith("`"):
            return line.startswith("```")  # the fence round a table pasted from Markdown
        return (
            self.numbered
            or line[1:2] in ("", " ", "\t", *_MARKS)
            or len(line.split(self.separator)) not in self.widths
        )

    def _quoted(self, number: int, line: str, rest: Iterator[tuple[int, str]]) -> list[str]:
        """Split a row that has quotes, and so may go on over the following lines."""
        taken = [line if self.separator else line.replace("\t", " ").strip() + "\n"]

        def more() -> Iterator[str]:
            for _, following in rest:
                taken.append(following)
                yield following
            taken.append("")

        def split(lines: Iterator[str], strict: bool) -> list[str]:
            mark = self.separator or " "
            return next(csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=strict))

        try:
            cells = split(chain(taken[:1], more()), strict=False)
            # A stray quote would swallow the next rows, so a row of several lines must be exact.
            return cells if len(taken) == 1 else split(iter(taken), strict=True)
        except csv.Error as error:
            raise self.file.error(
                number,
                'a quote (") opens here and is not closed, or its cell is too long. '
                "Close it or remove it.",
            ) from error


def _networkx_triples(file: File) -> Items:
    """Read lines such as `a b {'weight': 2}`, which NetworkX writes by default."""
    for number, line in file.lines():
        if line.strip() and not line.startswith("# "):
            try:
                source, target, written = line.split(maxsplit=2)
                data = dict(ast.literal_eval(re.sub(r"np\.\w+(?=\()", "", written.strip())))
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError) as error:
                raise file.error(
                    number, "this is not like a b {'weight': 2}. Correct that line."
                ) from error
            yield number, (source, target, data)
