"""From a path or standard input to plain bytes on disk, and from those to lines of text."""

import bz2
import gzip
import lzma
import re
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from typing import TextIO

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import printable
from linkpred_neo4j.reading import limits
from linkpred_neo4j.reading.table import error_at
from linkpred_neo4j.reading.tidy import Tidy

CHUNK = 1 << 20

_PACKERS: dict[bytes, Callable[[Path], BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_PACKED = r"(?i)\.(gz|bz2|xz)$"
_USUAL = r"(?i)\.?(\w{0,5}|ndjson|parquet|graphml|edgelist|linkpred)"


@dataclass(frozen=True)
class File:
    """An input that is unpacked and can be read more than once."""

    path: Path
    label: str
    encoding: str | None

    @property
    def suffix(self) -> str:
        """The extension that tells the format, in lower case."""
        return Path(re.sub(_PACKED, "", self.label)).suffix.lower()

    def start(self, size: int = 8) -> bytes:
        """Give the first bytes."""
        with self.path.open("rb") as stream:
            return stream.read(size)

    @contextmanager
    def text(self, newline: str | None = "") -> Iterator[TextIO]:
        """Open as text, by default with line ends as they are."""
        encoding = self.encoding or "utf-8"
        try:
            stream = self.path.open(encoding=encoding, newline=newline)
        except (LookupError, ValueError) as error:
            raise InputError(
                f"There is no encoding named {encoding!r}. Try utf-8, cp1252 or utf-16."
            ) from error
        try:
            with stream:
                if stream.read(1) != "\ufeff":
                    stream.seek(0)
                yield stream
        except UnicodeError as error:
            raise InputError(
                f"{self.label} is not {encoding} text. Name its encoding with --encoding, "
                "such as cp1252 or utf-16 for a file saved on Windows."
            ) from error

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line with its number."""
        with self.text() as stream:
            longest = limits.LINE_LENGTH
            for numbered in enumerate(iter(partial(stream.readline, longest + 1), ""), 1):
                if len(numbered[1]) > longest:
                    raise self.error(
                        numbered[0],
                        f"the line is longer than the limit of {longest:,} characters. "
                        "Put each link on a line of its own.",
                    )
                yield numbered

    def error(self, line: int, problem: str) -> InputError:
        """Make the error for a bad line."""
        return error_at(self.label, line, problem)


def stem(path: Path) -> str | None:
    """Give a file's name without its extensions. KONECT's files are named out.NAME."""
    if _is_stream(path):
        return None
    name = Path(re.sub(_PACKED, "", path.name))
    konect = name.stem == "out" and not re.fullmatch(_USUAL, name.suffix)
    return name.suffix[1:] if konect else name.stem


def open_file(tidy: Tidy, path: Path, encoding: str | None) -> File:
    """Find a file, or take in a pipe ("-" is standard input), and unpack it if it is packed."""
    label = "standard input" if str(path) == "-" else printable(path.name or str(path))
    if _is_stream(path):
        pipe = nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")
        path = tidy.scratch_file()
        with pipe as piped, path.open("wb") as copy:
            shutil.copyfileobj(piped, copy)
    file = File(path, label, encoding)
    start = file.start(10)
    for magic, opener in _PACKERS.items():
        if re.match(magic, start):
            unpacked = tidy.scratch_file()
            try:
                with opener(path) as stream, unpacked.open("wb") as copy:
                    while chunk := stream.read(CHUNK):
                        check_unpacked(file, copy.tell() + len(chunk))
                        copy.write(chunk)
            except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
                raise InputError(
                    f"{label} cannot be unpacked: {error}. If it is damaged, get it again."
                ) from error
            return File(unpacked, label, encoding)
    return file


def _is_stream(path: Path) -> bool:
    return str(path) in ("-", "/dev/stdin") or not path.is_file()


def check_unpacked(file: File, size: int) -> None:
    """Refuse a packed file that grows past the limit."""
    limit = max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * file.path.stat().st_size)
    if size > limit:
        raise InputError(
            f"{file.label} unpacks to more than {limit / 1e6:,.0f} MB, the limit for a file of "
            "its size. If you trust it, unpack it yourself, or save it as CSV, and load that."
        )
