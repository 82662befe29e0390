"""The server, the networks and the stopwatch that every part shares."""

import os
import random
import statistics
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import duckdb
import neo4j
import numpy as np

import linkpred_neo4j as lp
from linkpred_neo4j.templates import name as quoted

FILES = {
    "ego-Facebook": "networks/ego-Facebook.csv.gz",
    "BlogCatalog": "networks/BlogCatalog.csv.gz",
    "ego-Twitter": "networks/ego-Twitter.csv.gz",
}
GENERATED = {"clustered-1M": 1_000_000, "clustered-10M": 10_000_000}
NETWORKS = [*FILES, "clustered-10M"]
# Seconds that a peer gets for one node.
PATIENCE = 5


class Timing(NamedTuple):
    """Milliseconds for one call."""

    mean: float
    median: float
    p99: float

    def __str__(self) -> str:
        return f"{figure(self.median)} / {figure(self.p99)}"

    def over(self, other: "Timing") -> str:
        return f"{times(self.median / other.median)} ({times(self.mean / other.mean)})"


class Bench:
    def __init__(self, scratch: Path, arguments: Namespace) -> None:
        self.scratch = scratch
        self.arguments = arguments
        self.data = Path(os.environ["LINKPRED_DATA"])
        self.home = arguments.home or scratch / "home"
        os.environ["LINKPRED_HOME"] = str(self.home)
        self.imports = self.home / "import"
        self.imports.mkdir(parents=True, exist_ok=True)
        self.server = lp.LocalServer(
            self.home,
            heap="6g",
            page_cache="3g",
            plugins=Path(__file__).parent.parent / "gds.txt",
            settings={
                "dbms.security.procedures.unrestricted": "gds.*",
                "server.directories.import": self.imports.as_posix(),
            },
        )

    def __enter__(self) -> Self:
        login = self.server.start()
        self.db = lp.connect(login.uri, auth=(login.user, login.password), timeout=0)
        # The peers' fastest form: one kept session, and one round trip for each query.
        self.session = self.db.connection.driver.session(
            database="neo4j", fetch_size=-1, notifications_min_severity="OFF"
        )
        return self

    def __exit__(self, *_: object) -> None:
        self.session.close()
        self.db.close()
        if not self.arguments.home:
            self.server.stop()

    def names(self, usual: Sequence[str] = NETWORKS) -> list[str]:
        return [name for name in usual if name in (self.arguments.networks or usual)]

    def file(self, name: str) -> Path:
        if name in FILES:
            return self.data / FILES[name]
        path = self.imports / f"{name}.csv"
        if not path.exists():
            write_clustered(path, GENERATED[name])
        return path

    def network(self, name: str, file: Path | None = None, **options: Any) -> lp.Network:
        with suppress(lp.NotFoundError):
            return self.db.network(name)
        return self.db.load(file or self.file(name), name, **options)

    def sample(self, network: lp.Network, count: int | None = None) -> list[str]:
        ids = self.run(network, "MATCH (n:Node) RETURN collect(n.id)")[0][0]
        return random.Random(1).sample(sorted(ids), min(len(ids), count or self.arguments.nodes))

    def text(self, network: lp.Network, cypher: str) -> str:
        """Point a peer's query, written for the label Node, at a loaded network."""
        return cypher.replace(":Node", f":{quoted(f'Linkpred_{network.name}')}")

    def run(self, network: lp.Network, cypher: str, **values: Any) -> list[Any]:
        return list(self.session.run(self.text(network, cypher), values))

    def peer(self, network: lp.Network, cypher: str) -> Callable[[str], list[Any] | None]:
        """A peer that is stopped at the time limit gives no answer, and its time is that limit."""
        query = neo4j.Query(self.text(network, cypher), timeout=PATIENCE)

        def ask(node: str) -> list[Any] | None:
            try:
                return list(self.session.run(query, {"node": node}))
            except neo4j.exceptions.ClientError as error:
                if "TimedOut" not in str(error.code):
                    raise
                return None

        return ask


def race(
    runners: Mapping[str, Callable[[Any], object]], items: Sequence[Any], rounds: int = 3
) -> dict[str, Timing]:
    """Time each runner on each item, in turn, so that a busy moment falls on all alike.

    An item's time is its median over the rounds. If there are several, one more warms up.
    """
    warm_up = int(rounds > 1)
    taken = {name: np.zeros((warm_up + rounds, len(items))) for name in runners}
    for round in range(warm_up + rounds):
        for place, item in enumerate(items):
            # Whoever goes first fetches the neighbourhood into the processor's cache.
            for name in random.Random(round + 7 * place).sample(list(runners), len(runners)):
                taken[name][round, place] = 1000 * seconds(runners[name], item)
    each = {name: np.median(times[warm_up:], axis=0) for name, times in taken.items()}
    return {
        name: Timing(one.mean(), statistics.median(one), np.percentile(one, 99))
        for name, one in each.items()
    }


def seconds(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def check_same(what: str, ours: Iterable[float], theirs: Iterable[float]) -> None:
    """Peers break near-ties in their own ways, so it is the lists of scores that must agree."""
    ours, theirs = list(ours), list(theirs)
    if len(ours) != len(theirs) or not np.allclose(ours, theirs, rtol=1e-6):
        raise AssertionError(f"{what} gives other answers: {theirs}, against our {ours}")


def table(title: str, header: str, rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {header} |\n|{'---|' * (header.count('|') + 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.{1 if number >= 10 else 2}f}"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.1f}x" if ratio >= 0.1 else f"{ratio:.2f}x"


def write_clustered(path: Path, links: int) -> None:
    """Write communities of 200 nodes, with skewed degrees and a tenth of the links between them.

    A node has 20 neighbours on average at any size, so only the size of the network varies.
    """
    chance, nodes, size = np.random.default_rng(1), links // 10, 200
    drawn = int(links * 1.2)
    community = chance.integers(nodes // size, size=drawn)
    other = np.where(chance.random(drawn) < 0.1, chance.permutation(community), community)
    shuffled = chance.permutation(nodes)
    ends = [
        shuffled[each * size + (size * chance.random(drawn) ** 1.5).astype(int)]
        for each in (community, other)
    ]
    pairs = np.unique(np.minimum(*ends) * nodes + np.maximum(*ends))
    pairs = chance.permutation(pairs[pairs // nodes != pairs % nodes])[:links]
    with duckdb.connect() as tables:
        tables.register("links", {"source": pairs // nodes, "target": pairs % nodes})
        tables.table("links").write_csv(str(path))
