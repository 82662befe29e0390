"""Start, find and stop the local server.

Every command asks for the running server, so what only a start needs is imported by the start.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from linkpred_neo4j import feedback
from linkpred_neo4j.errors import ServerError
from linkpred_neo4j.server import process
from linkpred_neo4j.server.folder import Record, ServerFolder

USER = "neo4j"
NEO4J_PINS = Path(__file__).with_name("neo4j.txt")


def home() -> Path:
    """The folder for the user's data: `LINKPRED_HOME`, or the platform's usual place."""
    if chosen := os.environ.get("LINKPRED_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("linkpred-neo4j", appauthor=False)


_default_home = home  # `LocalServer` has a parameter of the same name.


@dataclass(frozen=True)
class Login:
    """What a driver needs to reach a server, and where its Browser is."""

    uri: str
    user: str
    password: str = field(repr=False)
    browser_url: str


@dataclass(frozen=True)
class ServerStatus:
    """The state of the local server. One that is stopped has no process id or addresses."""

    running: bool
    pid: int | None
    uri: str | None
    browser_url: str | None
    version: str | None
    home: Path
    log: Path


class LocalServer:
    """The Neo4j server whose data is in `home`. It outlives the program that starts it.

    The options apply when the server starts; one that is running is used as it is.

    Args:
        home: The data folder; by default `home()`.
        heap: Java's memory, such as "2g"; by default `LINKPRED_HEAP`, or sized from the machine.
        page_cache: Memory for the stored graph; likewise, with `LINKPRED_PAGE_CACHE`.
        settings: Entries for `neo4j.conf`, which win over ours.
        release: The pin file (see `pin.py`) of the Neo4j release to run.
        plugins: A pin file of plugins to add.
    """

    def __init__(
        self,
        home: Path | None = None,
        *,
        heap: str | None = None,
        page_cache: str | None = None,
        settings: Mapping[str, str] | None = None,
        release: Path = NEO4J_PINS,
        plugins: Path | None = None,
    ) -> None:
        self.home = Path(home or _default_home()).absolute()
        self._folder = ServerFolder((self.home / "server").resolve())
        self._heap = heap or os.environ.get("LINKPRED_HEAP")
        self._page_cache = page_cache or os.environ.get("LINKPRED_PAGE_CACHE")
        self._settings = settings or {}
        self.release = release
        self._plugins = plugins

    def start(self) -> Login:
        """Return the login, after downloading and starting the server if need be.

        Raises:
            ServerError: The download or the start failed.
            FormatVersionError: A newer release wrote the data.
            InputError: A memory size is malformed.
        """
        with self._explaining("start"):
            record = self._folder.record()
            if not (record and record.pid and process.serves(record.pid, self._folder.path)):
                with self._folder.lock():
                    record = self._resume() or self._launch()
            return Login(record.uri, USER, self._folder.password(), record.browser_url)

    def stop(self) -> bool:
        """Shut the server down and wait until it has gone. Return whether it was running."""
        with self._explaining("stop"):
            if not self._folder.path.exists() and not process.find(self._folder.path):
                return False
            with self._folder.lock():
                server = process.find(self._folder.path)
                if server:
                    with feedback.progress("Stopping Neo4j"):
                        process.end(server)
                return server is not None

    def status(self) -> ServerStatus:
        """Describe the server without starting it."""
        with self._explaining("inspect"):
            record = self._folder.record()
            server = process.find(self._folder.path)
        return ServerStatus(
            running=server is not None,
            pid=server.pid if server else None,
            uri=record.uri if server and record else None,
            browser_url=record.browser_url if server and record else None,
            version=record.version if record else None,
            home=self.home,
            log=self._folder.log,
        )

    def env(self) -> dict[str, str]:
        """The variables, password included, that point other tools at the server. Starts it."""
        login = self.start()
        return {
            "NEO4J_URI": login.uri,
            "NEO4J_USERNAME": login.user,
            "NEO4J_PASSWORD": login.password,
        }

    def _resume(self) -> Record | None:
        """Take over a server that another command started, even one that was cut short."""
        server = process.find(self._folder.path)
        if server is None:
            return None
        record = self._folder.record()
        if record and process.wait_until_ready(server, self._folder.log):
            return self._folder.save(replace(record, pid=server.pid))
        # Its files were deleted, so nobody can log in to it, or it is on its way out.
        process.end(server)
        return None

    def _launch(self) -> Record:
        from linkpred_neo4j.server.launch import launch

        return launch(
            self._folder,
            release=self.release,
            plugins=self._plugins,
            heap=self._heap,
            page_cache=self._page_cache,
            settings=self._settings,
        )

    @contextmanager
    def _explaining(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ServerError(
                f"Cannot {verb} the local server in {self.home}: {error}.\n"
                "Check that the folder is yours and its disk has room, "
                "or name another in LINKPRED_HOME."
            ) from error
