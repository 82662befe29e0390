"""The files that say how to reach the local server."""

import json
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from linkpred_neo4j import feedback
from linkpred_neo4j.errors import FormatVersionError, ServerError

FORMAT_VERSION = 1
LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Record:
    """The last start. `pid` is filled in once the server is ready, and may be stale."""

    version: str
    bolt_port: int
    http_port: int
    pid: int | None = None

    @property
    def uri(self) -> str:
        return f"bolt://{LOOPBACK}:{self.bolt_port}"

    @property
    def browser_url(self) -> str:
        return f"http://{LOOPBACK}:{self.http_port}/browser/"


class ServerFolder:
    """Neo4j's home folder, with our record and password beside its store."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.log = path / "logs" / "console.log"
        # Browser is unpacked here. The system's own would be littered, or emptied under it.
        self.temporary = path / "tmp"
        self.password_file = path / "password"
        self._record_file = path / "server.json"

    def lock(self) -> AbstractContextManager[None]:
        """Create the folder, for this user alone, and take turns with other commands."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.mkdir(exist_ok=True)
        self.path.chmod(0o700)
        return take_turn(self.path)

    def record(self) -> Record | None:
        """The last start, if there was one."""
        try:
            fields = json.loads(self._record_file.read_bytes())
            if (found := fields.pop("format")) > FORMAT_VERSION:
                raise FormatVersionError(
                    f"The data in {self.path} has format {found}, and this release reads "
                    f"format {FORMAT_VERSION}.\nUpgrade linkpred-neo4j, "
                    "or name another folder in LINKPRED_HOME."
                )
            return Record(**fields)
        except FileNotFoundError:
            return None
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise ServerError(
                f"{self._record_file} is damaged.\nDelete it and try again: no data is kept there."
            ) from error

    def save(self, record: Record) -> Record:
        write_private(self._record_file, json.dumps({"format": FORMAT_VERSION, **asdict(record)}))
        return record

    def password(self) -> str:
        try:
            return self.password_file.read_text(encoding="utf-8").strip()
        except FileNotFoundError as error:
            raise ServerError(
                f"The local server's password file, {self.password_file}, is missing.\n"
                f"Put it back, or stop the server and delete {self.path} to begin with no data."
            ) from error


@contextmanager
def take_turn(folder: Path) -> Iterator[None]:
    """Be the only command at work in `folder`. The system frees the lock of one that is killed."""
    from filelock import FileLock

    with ExitStack() as held:
        with feedback.progress("Waiting for another command"):
            held.enter_context(FileLock(folder / "lock"))
        yield


def write_private(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Replace `path`, whole or not at all, with a file that only this user can read."""
    draft = path.with_name(path.name + ".new")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text.encode(encoding, "surrogateescape"))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
