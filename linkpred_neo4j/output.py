"""Rows out to a file or to standard output, as JSON, JSON Lines, CSV or Parquet."""

import csv
import gzip
import io
import json
import math
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, Literal, cast

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import make_way

Format = Literal["json", "jsonl", "csv", "tsv", "parquet"]
Records = Iterable[Mapping[str, object]]

_EXTENSIONS: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
}
# Text that only looks guarded is guarded again, so that undoing it is exact.
_FORMULA = re.compile(r"(?![-+]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\Z)'*[-=+@\t\r]")


def format_of(path: Path, *others: str) -> Format:
    """Give the format that a file's extension stands for. An error lists `others` too."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _EXTENSIONS:
        raise InputError(
            f"The name {path.name!r} does not say which format to write. "
            f"End it with one of {', '.join([*_EXTENSIONS, *others])}."
        )
    return _EXTENSIONS[suffix]


def write_rows(rows: Records, fields: Sequence[str], format: Format, path: Path | None) -> None:
    """Stream the given fields of each row to `path`, or to standard output if it is None."""
    if format == "parquet":
        _write_parquet(rows, fields, path)
    elif format in ("csv", "tsv"):
        write_text(_csv_lines(rows, fields, "," if format == "csv" else "\t"), path)
    else:
        encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
        objects = (encode({field: _finite(row[field]) for field in fields}) for row in rows)
        write_text(_array(objects) if format == "json" else (f"{o}\n" for o in objects), path)


def write_text(pieces: Iterable[str], path: Path | None, *, packed: bool = False) -> None:
    """Stream text as UTF-8 to `path`, or to standard output if it is None."""
    remaining = iter(pieces)
    batches = map("".join, iter(lambda: list(islice(remaining, 200)), []))
    if path is None and not hasattr(sys.stdout, "buffer"):  # as in a notebook
        sys.stdout.writelines(batches)
        return
    with _maybe_packed(path, packed) as stream:
        for batch in batches:
            stream.write(batch.encode(errors="backslashreplace"))


@contextmanager
def whole_file(path: Path | None) -> Iterator[BinaryIO]:
    """Open a binary stream whose content takes the place of `path` only once it is complete.

    None is standard output. That, a device or a pipe is written as the content comes.
    """
    try:
        if path is None or str(path) in ("-", "/dev/stdout"):
            make_way()
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif path.exists() and (not path.is_file() or str(path).startswith("/dev/fd/")):
            with path.open("ab") as stream:
                yield stream
        else:
            with _replacing(Path(os.path.realpath(path))) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        place = "standard output" if path is None else repr(str(path))
        raise InputError(
            f"Cannot write {place}: {error.strerror or error}. Mend that, or write elsewhere."
        ) from error


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def restore_formula(text: str) -> str:
    """Undo `guard_formula`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


@contextmanager
def _maybe_packed(path: Path | None, packed: bool) -> Iterator[BinaryIO]:
    with whole_file(path) as stream:
        if packed or (path and path.suffix.lower() == ".gz"):
            with gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0) as packer:
                yield cast(BinaryIO, packer)
        else:
            yield stream


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _finite(value: object) -> object:
    """JSON has no way to write NaN or infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _array(objects: Iterable[str]) -> Iterator[str]:
    before = "[\n  "
    for text in objects:
        yield before + text
        before = ",\n  "
    yield "\n]\n" if before.startswith(",") else "[]\n"


def _csv_cell(value: object) -> object:
    if isinstance(value, list | tuple):
        value = "; ".join(map(str, value))
    return guard_formula(value) if isinstance(value, str) else value


def _csv_lines(rows: Records, fields: Sequence[str], separator: str) -> Iterator[str]:
    line = io.StringIO()
    plain = csv.writer(line, delimiter=separator)
    quoted = csv.writer(line, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    # Unquoted, these could pass for a comment, or for the end of a cell in another dialect.
    doubtful = re.compile(r"^[#%]|[;|\t]" if separator == "," else r"^[#%]|[;|,]").search
    for values in chain([fields], ([row[field] for field in fields] for row in rows)):
        cells = [_csv_cell(value) for value in values]
        careful = any(isinstance(cell, str) and doubtful(cell) for cell in cells)
        (quoted if careful else plain).writerow(cells)
        yield line.getvalue().removesuffix("\r\n") + "\n"
        line.seek(0)
        line.truncate()


def _write_parquet(rows: Records, fields: Sequence[str], path: Path | None) -> None:
    from linkpred_neo4j.reading.parquet import write_parquet

    with _maybe_packed(path, False) as stream:
        write_parquet(([row[field] for field in fields] for row in rows), fields, stream)
