"""The server as a process of the operating system.

A process id proves nothing, as ids are reused. A process is the server of a folder if it was
started with our marker and works in that folder.
"""

import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from linkpred_neo4j import feedback
from linkpred_neo4j.errors import ServerError

MARKER = "-Dlinkpred.server"
START_SECONDS = 600  # A start after a crash replays the last minute's writes.
STOP_SECONDS = 120
POLL_SECONDS = 0.05

if sys.platform == "win32":
    DETACHED = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    DETACHED = 0


def serves(pid: int, folder: Path) -> bool:
    """Whether process `pid` is the server of `folder`."""
    try:
        candidate = psutil.Process(pid)
        return candidate.cmdline()[1:2] == [MARKER] and Path(candidate.cwd()) == folder
    except psutil.Error:
        return False


def find(folder: Path) -> psutil.Process | None:
    """The server of `folder`, whether or not anyone lived to record its id."""
    for pid in psutil.pids():
        if serves(pid, folder):
            with suppress(psutil.NoSuchProcess):
                return psutil.Process(pid)
    return None


def spawn(
    java: Path, arguments: Sequence[str], folder: Path, log: Path, env: Mapping[str, str]
) -> psutil.Process:
    """Start the server out of reach of this terminal's Ctrl-C and of its closing."""
    with log.open("wb") as output:
        child = subprocess.Popen(
            [java, MARKER, *arguments],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=DETACHED,
        )
    server = psutil.Process(child.pid)
    # Collect its exit status, or a long-lived caller would keep a zombie.
    threading.Thread(target=child.wait, daemon=True).start()
    return server


def wait_until_ready(server: psutil.Process, log: Path) -> bool:
    """Wait for the server to take queries. Return False if it exits instead.

    The log is asked rather than the port, on which another program might answer.
    """
    deadline = time.monotonic() + START_SECONDS
    with feedback.progress("Starting Neo4j"):
        while _alive(server):
            said = log.read_bytes()
            if b" Started." in said and b" shutdown initiated" not in said:
                return True
            if time.monotonic() > deadline:
                raise ServerError(
                    f"The local server is not ready after {START_SECONDS} seconds.\n"
                    f"See {log}, then try again or run `linkpred-neo4j server stop`."
                )
            time.sleep(POLL_SECONDS)
    return False


def end(server: psutil.Process) -> None:
    """Ask the server to shut down, and kill it if it will not. Committed data survives both."""
    with suppress(psutil.NoSuchProcess):
        for signal in (server.terminate, server.kill):
            signal()
            deadline = time.monotonic() + STOP_SECONDS
            while time.monotonic() < deadline:
                if not _alive(server):
                    return
                time.sleep(POLL_SECONDS)
        raise ServerError(f"The local server, process {server.pid}, will not end. Check its disk.")


def _alive(server: psutil.Process) -> bool:
    try:
        return server.is_running() and server.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
