"""Kill commands, or their server, at random moments, and check that nothing is lost or left over.

Run `python -m benchmarks.kills [SEED]`. It starts a temporary server of its own.
"""

import csv
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import psutil

import linkpred_neo4j as lp
from linkpred_neo4j.storing import jobs
from linkpred_neo4j.storing.shelves import Shelf

NAME = "victim"
COMMANDS = ("load", "replace", "append", "drop")
# A server takes long to start again, and `train` to run, so those are fewer and come last.
PLAN = [
    *list(product(COMMANDS, ("kill", "ctrl-c"))) * 11,
    *list(product(["train"], ("kill", "ctrl-c"))) * 2,
    *product((*COMMANDS, "replace", "append", "load", "train"), ["server"]),
]

Links = Counter[frozenset[str]]

_AT_WORK = "SHOW TRANSACTIONS YIELD metaData WHERE metaData.linkpredJob IS NOT NULL RETURN 1"
_LEFT_OVER = """
WITH COLLECT { MATCH (network:LinkpredNetwork) RETURN network.load } AS loads
RETURN COUNT { (:LinkpredJob) } + COUNT { (node) WHERE NOT node._load IN loads AND node._load > '' }
"""


class Ring:
    """Runs the real command against `server`, and strikes while it is at work there."""

    def __init__(self, server: lp.LocalServer, folder: Path, seed: int = 0) -> None:
        self.server, self.folder, self.chance = server, folder, random.Random(seed)
        self.links: dict[str, Links] = {}
        # The new network is large enough for an append of it to take several transactions.
        self._write("old", nx.powerlaw_cluster_graph(60, 3, 0.6, seed=seed))
        self._write("new", nx.gnm_random_graph(1_000, 10_500, seed=seed))
        self._seconds: dict[str, float] = {}
        self._succeeded = False
        self._connect()

    def close(self) -> None:
        self._prepare("load")
        self.db.close()

    def strike(self, command: str, blow: str) -> str:
        """Cut a command short, check what it left, and say which state that was."""
        if command not in self._seconds:
            process, started = self._start(command)
            assert process.wait() == 0, process.communicate()[1]
            self._seconds[command] = time.monotonic() - started
        while not self._landed(command, blow):
            self._seconds[command] *= 0.8
        outcome = self._check(command)
        assert outcome == "as after" or not self._succeeded
        return outcome

    def _landed(self, command: str, blow: str) -> bool:
        server = psutil.Process(self.server.status().pid)
        process, _ = self._start(command)
        with suppress(subprocess.TimeoutExpired):
            process.wait(self.chance.uniform(0, self._seconds[command]))
        if process.poll() is not None:
            assert process.returncode == 0, process.communicate()[1]
            return False
        if blow == "server":
            server.kill()
            server.wait()
        elif blow == "kill":
            process.kill()
        else:
            process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=120)[1]
        # Python itself prints a traceback for a Ctrl-C that comes as it exits.
        assert "Traceback" not in said or "Exception ignored" in said, said
        self._succeeded = process.returncode == 0
        if blow == "server":
            assert self._succeeded or "Error: " in said, said
            self.db.close()
            self._connect()
        # A command that was already exiting was not cut short.
        return blow == "server" or not self._succeeded

    def _start(self, command: str) -> tuple["subprocess.Popen[str]", float]:
        self._prepare(command)
        shelf = self.db.network(NAME)._shelf if command == "append" else None
        words = {
            "load": ["load", "new.csv"],
            "replace": ["load", "new.csv", "--replace"],
            "append": ["load", "new.csv", "--append"],
        }.get(command, [command])
        process = subprocess.Popen(
            [sys.executable, "-m", "linkpred_neo4j", *words, "--network", NAME],
            cwd=self.folder,
            # A killed command cannot remove its temporary files.
            env=os.environ | self.server.env() | {"TMPDIR": str(self.folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        while process.poll() is None and not self._at_work(shelf):
            time.sleep(0.02)
        return process, time.monotonic()

    def _prepare(self, command: str) -> None:
        if command == "load":
            with suppress(lp.NotFoundError):
                self.db.drop(NAME)
        else:
            self.db.load(self.folder / "old.csv", NAME, replace=True)

    def _at_work(self, appended_to: Shelf | None = None) -> bool:
        if appended_to:
            return bool(appended_to.read()[0].unfinished_appends)
        return bool(self.db.connection.read(_AT_WORK))

    def _check(self, command: str) -> str:
        # A commit that was under way may still land.
        while self._at_work():
            time.sleep(0.01)
        old, new, found = self.links["old"], self.links["new"], self._stored()
        before, after = {
            "load": (None, new),
            "replace": (old, new),
            "append": (old, old | new),
            "drop": (old, None),
            "train": (old, old),
        }[command]
        outcome = "as before" if found == before else "as after"
        if command == "append":
            if self.db.network(NAME).info().unfinished_appends:
                assert before <= found <= after
                outcome = "marked unfinished"
                self.db.load(self.folder / "new.csv", NAME, append=True)
                found = self._stored()
            assert found == after and not self.db.network(NAME).info().unfinished_appends
        else:
            assert found in (before, after)
        if command == "train" and self.db.network(NAME).info().models:
            assert self.db.network(NAME).suggest("0", metric="learned")
            outcome = "as after"
        if found is not None:
            assert self.db.network(NAME).info().links == len(found)
        jobs.sweep(self.db.connection)
        assert self.db.connection.read(_LEFT_OVER)[0][0] == 0
        return outcome

    def _stored(self) -> Links | None:
        try:
            self.db.network(NAME).export(self.folder / "found.csv")
        except lp.NotFoundError:
            return None
        with (self.folder / "found.csv").open() as rows:
            return Counter(frozenset(row.values()) for row in csv.DictReader(rows))

    def _write(self, which: str, graph: nx.Graph) -> None:
        self.links[which] = Counter(frozenset(map(str, edge)) for edge in graph.edges)
        rows = "".join(f"{source},{target}\n" for source, target in graph.edges)
        (self.folder / f"{which}.csv").write_text(f"source,target\n{rows}")

    def _connect(self) -> None:
        login = self.server.start()
        self.db = lp.connect(login.uri, auth=(login.user, login.password))


def main(seed: int = 0) -> None:
    # A shell that runs this in the background would have every command ignore Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    outcomes = Counter[tuple[str, str, str]]()
    with TemporaryDirectory() as folder:
        server = lp.LocalServer(Path(folder), heap="512m")
        try:
            ring = Ring(server, Path(folder), seed)
            for number, (command, blow) in enumerate(PLAN, 1):
                outcome = ring.strike(command, blow)
                outcomes[command, blow, outcome] += 1
                print(number, command, blow, outcome, file=sys.stderr)
            ring.close()
        finally:
            server.stop()
    for (command, blow, outcome), count in sorted(outcomes.items()):
        print(f"{command:8} {blow:7} {outcome:18} {count:3}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
