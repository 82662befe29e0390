"""How time grows with the network, and many clients at once."""

import random
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import duckdb
import psutil

import linkpred_neo4j as lp
from benchmarks.speed.bench import GENERATED, Bench, figure, race, table
from benchmarks.speed.commands import SCRIPT

CLIENTS = 32

Asked = tuple[str, float, float, dict[str, float]]


def growth(bench: Bench) -> None:
    def rows() -> Iterator[list[object]]:
        bench.network("BlogCatalog")  # To warm the server up.
        for name in GENERATED:
            with suppress(lp.NotFoundError):
                bench.db.drop(name)
            file, start, peak = bench.file(name), time.perf_counter(), 0
            client = psutil.Popen([SCRIPT, "load", file], stdout=subprocess.DEVNULL)
            while client.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, client.memory_info().rss)
                time.sleep(0.05)
            taken, network = time.perf_counter() - start, bench.db.network(name)
            timed = race({"ours": network.suggest}, bench.sample(network))["ours"]
            yield [f"{GENERATED[name]:,}", figure(taken), figure(peak / 1e6), timed]

    header = "Links | `load`, s | Client's peak memory, MB | Top 10, ms, median / 99th percentile"
    table("Growth with the network", header, rows())


def many_clients(bench: Bench) -> None:
    """Threads share one `Network` while links are added, and every answer is checked afterwards.

    Common neighbours only grow as links are added, so each score must lie between its value when
    the question was sent and its value when the answer came.
    """
    file = bench.file("ego-Facebook")
    network = bench.db.load(file, "clients", replace=True)
    # For each node, its neighbours, with the times between which each link was being made.
    made: dict[str, dict[str, tuple[float, float]]] = defaultdict(dict)
    for source, target in duckdb.read_csv(str(file), all_varchar=True).fetchall():
        made[source][target] = made[target][source] = (0, 0)
    nodes, end = sorted(made), time.monotonic() + bench.arguments.seconds

    def write() -> int:
        chance, added = random.Random(0), 0
        while time.monotonic() < end:
            source, target = chance.sample(nodes, 2)
            start = time.monotonic()
            if network.link(source, target):
                made[source][target] = made[target][source] = (start, time.monotonic())
                added += 1
        return added

    def ask(seed: int) -> list[Asked]:
        chance, asked = random.Random(seed), []
        while time.monotonic() < end:
            node, start = chance.choice(nodes), time.monotonic()
            rows = network.suggest(node, metric="common_neighbors", fallback=False)
            asked.append((node, start, time.monotonic(), {r.candidate: r.score for r in rows}))
        return asked

    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        writer = pool.submit(write)
        answers = [one for some in pool.map(ask, range(1, CLIENTS + 1)) for one in some]
    network.drop()
    wrong = sum(not _possible(made, *answer) for answer in answers)
    rate = len(answers) / bench.arguments.seconds
    row = [
        CLIENTS,
        bench.arguments.seconds,
        f"{writer.result():,}",
        f"{len(answers):,}",
        figure(rate),
        wrong,
    ]
    table("Many clients", "Clients | Seconds | Links added | Answers | Per second | Wrong", [row])


def _possible(
    made: dict[str, dict[str, tuple[float, float]]],
    node: str,
    sent: float,
    came: float,
    scores: dict[str, float],
) -> bool:
    def near(one: str) -> tuple[set[str], set[str]]:
        surely = {other for other, (_, done) in made[one].items() if done <= sent}
        return surely, {other for other, (begun, _) in made[one].items() if begun <= came}

    surely, perhaps = near(node)
    return all(
        other not in surely and len(surely & theirs[0]) <= score <= len(perhaps & theirs[1])
        for other, score in scores.items()
        for theirs in [near(other)]
    )
