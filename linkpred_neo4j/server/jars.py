"""Neo4j's jars: pinned, downloaded once for each user, and checked before every start."""

import hashlib
import os
import re
import shutil
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from linkpred_neo4j import feedback
from linkpred_neo4j.errors import ServerError
from linkpred_neo4j.server.folder import take_turn

PARALLEL_DOWNLOADS = 8
ATTEMPTS = 3
SILENT_SECONDS = 30
RESUME = "Then try again: the jars that have arrived are kept."


@dataclass(frozen=True)
class Pin:
    """One jar, exactly."""

    group: str
    artifact: str
    version: str
    classifier: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return "-".join(filter(None, [self.artifact, self.version, self.classifier])) + ".jar"

    @property
    def library(self) -> tuple[str, str, str]:
        """What stays the same from one version of the jar to the next."""
        return self.group, self.artifact, self.classifier

    def path(self, cache: Path) -> Path:
        return cache / self.group / self.name

    def matches(self, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def read_pins(path: Path) -> list[Pin]:
    """Read lines of `group:artifact:version[:classifier] bytes sha256`."""
    pins = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            coordinates, size, sha256 = line.split()
            group, artifact, version, *classifier = coordinates.split(":")
            pins.append(Pin(group, artifact, version, "".join(classifier), int(size), sha256))
    return pins


def neo4j_version(pins: Sequence[Pin]) -> str:
    return next(pin.version for pin in pins if pin.library == ("org.neo4j", "neo4j", ""))


def cache_folder() -> Path:
    """The folder for downloads: `LINKPRED_CACHE`, or the platform's usual place."""
    chosen = os.environ.get("LINKPRED_CACHE") or user_cache_path("linkpred-neo4j", appauthor=False)
    return Path(chosen).expanduser().absolute() / "jars"


def fetch(pins: Sequence[Pin]) -> list[Path]:
    """Return the jars' paths, after downloading any that is missing or differs from its pin."""
    cache = cache_folder()
    try:
        if _lacking(pins, cache):
            cache.mkdir(mode=0o700, parents=True, exist_ok=True)
            with take_turn(cache):
                # Another command may have done the work while this one waited.
                if lacking := _lacking(pins, cache):
                    _download_all(lacking, cache)
    except OSError as error:
        raise ServerError(
            f"Cannot keep Neo4j's jars in {cache}: {error}.\n"
            f"Make room there, or name another folder in LINKPRED_CACHE. {RESUME}"
        ) from error
    return [pin.path(cache) for pin in pins]


def _lacking(pins: Sequence[Pin], cache: Path) -> list[Pin]:
    return [pin for pin in pins if not pin.matches(pin.path(cache))]


def _download_all(pins: Sequence[Pin], cache: Path) -> None:
    for pin in pins:
        if pin.path(cache).exists():
            feedback.note(f"{pin.path(cache)} has been altered, and will be replaced.")
    size = sum(pin.size for pin in pins)
    feedback.note(f"Downloading Neo4j ({size / 1e6:.1f} MB) to {cache}. This is needed only once.")
    abandoned = threading.Event()
    with (
        feedback.progress("Downloading Neo4j", size) as advance,
        ThreadPoolExecutor(PARALLEL_DOWNLOADS) as pool,
    ):

        def received(count: int) -> None:
            if abandoned.is_set():
                raise ServerError("The download was abandoned.")
            advance(count)

        try:
            for job in as_completed([pool.submit(_download, pin, cache, received) for pin in pins]):
                job.result()
        finally:
            # After a failure or Ctrl-C, do not wait for the other downloads.
            abandoned.set()
            pool.shutdown(cancel_futures=True)
            shutil.rmtree(cache / "partial", ignore_errors=True)


def _download(pin: Pin, cache: Path, received: Callable[[int], None]) -> None:
    """Download one jar. It gets its place in the cache only once it is whole and checked."""
    from jgo.maven import MavenContext, PythonResolver
    from requests import RequestException

    mirror = os.environ.get("LINKPRED_MAVEN_MIRROR", "").rstrip("/")
    maven = MavenContext(
        PythonResolver(progress_callback=lambda name, size: nullcontext(received)),
        repo_cache=cache / "partial",
        remote_repos={"mirror": mirror} if mirror else None,
        timeout=SILENT_SECONDS,
    )
    jar = maven.project(pin.group, pin.artifact).at_version(pin.version).artifact(pin.classifier)
    source = re.sub(r"[^/]*@", "", mirror) or "Maven Central"  # A mirror's URL may hold a password.
    advice = f"Check the network, or name a Maven mirror in LINKPRED_MAVEN_MIRROR. {RESUME}"

    for attempt in range(1, ATTEMPTS + 1):
        if jar.cached_path:
            jar.cached_path.unlink(missing_ok=True)  # jgo would take part of a file for the whole.
        try:
            arrived = jar.resolve()
            break
        except (RequestException, RuntimeError) as error:
            if attempt == ATTEMPTS:
                # jgo raises RuntimeError for any answer but 200. Its text has the whole URL.
                why = "it was refused" if isinstance(error, RuntimeError) else type(error).__name__
                raise ServerError(
                    f"Cannot download {pin.name} from {source}: {why}.\n{advice}"
                ) from None
    if not pin.matches(arrived):
        raise ServerError(
            f"{pin.name} from {source} does not have its pinned SHA-256, {pin.sha256}, "
            f"so it was discarded.\n{advice}"
        )
    pin.path(cache).parent.mkdir(exist_ok=True)
    arrived.replace(pin.path(cache))
