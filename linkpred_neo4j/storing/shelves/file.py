"""The shelf of an attached graph: a JSON file on the client."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Self

from linkpred_neo4j.connection import Connection
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.output import write_text
from linkpred_neo4j.storing.description import FORMAT, Description, Facts, check_format
from linkpred_neo4j.storing.shelves.base import dropped
from linkpred_neo4j.storing.shelves.memory import Document, MemoryShelf, new_document


class FileShelf(MemoryShelf):
    """Reads its file again whenever another process has written it."""

    def __init__(self, connection: Connection, path: Path) -> None:
        self.path = path
        self._seen = _version(path)
        self._lock = threading.RLock()
        net, kept = _read(path)
        super().__init__(connection, net, Facts())
        self._kept = kept

    @classmethod
    def create(cls, connection: Connection, path: Path, net: Description, facts: Facts) -> Self:
        """Write a new description. One that it replaces hands on its dismissals and trust."""
        path.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        with _taking_turns(path):
            kept = new_document(facts)
            if path.exists():
                old, old_kept = _read(path)
                kept |= {key: old_kept[key] for key in ("dismissals", "trusts")}
                net = net.but(dismissals=old.dismissals, trusts=old.trusts)
            _write(path, net, kept)
            return cls(connection, path)

    @property
    def net(self) -> Description:
        with self._lock:
            try:
                if (version := _version(self.path)) != self._seen:
                    self._net, self._kept = _read(self.path)
                    self._seen = version
            except FileNotFoundError:
                raise dropped(self.name) from None
            return self._net

    def forget(self) -> None:
        with _taking_turns(self.path):
            self.path.unlink(missing_ok=True)

    @contextmanager
    def _changing(self) -> Iterator[Description]:
        with self._lock, _taking_turns(self.path):
            self._seen = ()
            try:
                with super()._changing() as net:
                    yield net
                _write(self.path, self._net, self._kept)
            finally:
                # Whether or not the change was written, the file is what counts.
                self._seen = ()


def _version(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def _read(path: Path) -> tuple[Description, Document]:
    try:
        document = json.loads(path.read_bytes())
        check_format(document["format"], document["name"])
        kept = {key: document[key] for key in new_document(Facts())}
        return Description.from_fields(document["description"]), kept
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"{path} should describe an attached graph, but is damaged. "
            "Delete it, and attach the graph again."
        ) from error


def _write(path: Path, net: Description, kept: Document) -> None:
    document = {"format": FORMAT, "name": net.name, "description": asdict(net), **kept}
    write_text([json.dumps(document)], path)


@contextmanager
def _taking_turns(path: Path) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(path.with_name("lock")):
        yield
