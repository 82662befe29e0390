"""Kill commands, or their server, at random moments, and check that nothing is lost or left over.

Run `python -m benchmarks.kills [KILLS [SEED]]`. It starts a server of its own in a temporary folder.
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
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import psutil

import linkpred_neo4j as lp

NAME = "victim"
# How often each is chosen. A server takes long to start again, and `train` to run.
COMMANDS = {"load": 2, "replace": 2, "append": 2, "drop": 2, "train": 1}
BLOWS = {"kill": 3, "ctrl-c": 3, "server": 1}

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
        self._write("old", nx.powerlaw_cluster_graph(150, 4, 0.6, seed=seed))
        self._write("new", nx.gnm_random_graph(1_000, 12_000, seed=seed))
        self._seconds: dict[str, float] = {}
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
        return self._check(command)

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
        if blow == "server":
            assert process.returncode == 0 or "Error: " in said, said
            self.db.close()
            self._connect()
        return process.returncode != 0

    def _start(self, command: str) -> tuple["subprocess.Popen[str]", float]:
        self._prepare(command)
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
        while process.poll() is None and not self._at_work(command):
            time.sleep(0.01)
        return process, time.monotonic()

    def _prepare(self, command: str) -> None:
        with suppress(lp.NotFoundError):
            self.db.drop(NAME)
        if command != "load":
            self.db.load(self.folder / ("new.csv" if command == "drop" else "old.csv"), NAME)

    def _at_work(self, command: str) -> bool:
        if command == "append":
            return bool(self.db.network(NAME)._shelf.net.unfinished_appends)
        return bool(self.db.connection.read(_AT_WORK))

    def _check(self, command: str) -> str:
        # A commit that was under way may still land.
        while self.db.connection.read(_AT_WORK):
            time.sleep(0.01)
        old, new, found = self.links["old"], self.links["new"], self._stored()
        before, after = {
            "load": (None, new),
            "replace": (old, new),
            "append": (old, old | new),
            "drop": (new, None),
            "train": (old, old),
        }[command]
        outcome = "as before" if found == before else "as after"
        if command == "append":
            if self.db.network(NAME).info().unfinished_appends:
                assert before <= found <= after
                outcome = "marked unfinished"
                self.db.load(self.folder / "new.csv", NAME, append=True)
            assert self._stored() == after and not self.db.network(NAME).info().unfinished_appends
        else:
            assert found in (before, after)
        if command == "train" and self.db.network(NAME).info().models:
            assert self.db.network(NAME).suggest("0", metric="learned")
            outcome = "as after"
        if found is not None:
            assert self.db.network(NAME).info().links == len(self._stored())
        self._prepare("load")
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


def main(kills: int = 100, seed: int = 0) -> None:
    # A shell that runs this in the background would have every command ignore Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    outcomes = Counter[tuple[str, str, str]]()
    with TemporaryDirectory() as folder:
        server = lp.LocalServer(Path(folder), heap="512m")
        try:
            ring = Ring(server, Path(folder), seed)
            for number in range(1, kills + 1):
                command, blow = (
                    ring.chance.choices(list(one), list(one.values()))[0]
                    for one in (COMMANDS, BLOWS)
                )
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
