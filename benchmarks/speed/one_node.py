"""One node's top 10, through the API."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import duckdb

import linkpred_neo4j as lp
from benchmarks.speed import peers
from benchmarks.speed.bench import Bench, check_same, race, table

MILLISECONDS = "ms, median / 99th percentile"
RATIO = "of medians (of means)"


def two_hops(bench: Bench) -> None:
    # An unreported pass warms the server up, and lets the statistics that plan the peer settle.
    for network in [bench.network(name) for name in bench.names()][:1]:
        for metric, cypher in peers.TEXTBOOK.items():
            _against(bench, network, metric, cypher, 300)
    rows = (
        [name, metric, *_against(bench, bench.network(name), metric, cypher)]
        for name in bench.names()
        for metric, cypher in peers.TEXTBOOK.items()
    )
    header = f"Network | Metric | Ours, {MILLISECONDS} | Textbook query | Speed-up {RATIO}"
    table("Two-hop metrics against the textbook query", header, rows)


def against_gds(bench: Bench) -> None:
    def rows() -> Iterator[list[object]]:
        for name in bench.names():
            network = bench.network(name)
            timed = _against(bench, network, "adamic_adar", peers.GDS_FUNCTION, 11, 1)
            yield [name, "`adamicAdar` function", *timed]
            with projected(bench, network):
                cypher = peers.GDS_FILTERED.replace("$cores", str(min(4, os.cpu_count() or 1)))
                yield [
                    name,
                    "filtered node similarity",
                    *_against(bench, network, "jaccard", cypher, 25, 1),
                ]

    table("Against GDS", f"Network | GDS | Ours, {MILLISECONDS} | GDS | Speed-up {RATIO}", rows())


def three_hops(bench: Bench) -> None:
    rows = (
        [name, form, *_against(bench, bench.network(name), "l3", cypher, 11, 1)]
        for name in bench.names()
        for form, cypher in [("plain", peers.PLAIN_L3), ("tuned", peers.THREE_HOPS["l3"])]
    )
    header = f"Network | `MATCH` | Ours, {MILLISECONDS} | `MATCH` | Speed-up {RATIO}"
    table("`l3` against a three-hop MATCH", header, rows)


def shopping(bench: Bench) -> None:
    file = bench.data / "shopping/completejourney-purchases.csv.gz"
    columns = {"source": "household_id", "target": "product_id"}
    network = bench.network("shopping", file, two_mode=True, **columns)
    row = _against(bench, network, "three_step_walk", peers.THREE_HOPS["three_step_walk"], 5, 1)
    header = f"Ours, {MILLISECONDS} | Tuned `MATCH` | Speed-up {RATIO}"
    table("One household's top 10 in completejourney", header, [row])


def against_our_own(bench: Bench) -> None:
    def rows() -> Iterator[list[object]]:
        for name in bench.names():
            network = bench.network(name)
            metrics = ["resource_allocation", "preferential_attachment"]
            if name in ("ego-Facebook", "BlogCatalog"):
                if not network.info().models:
                    network.train()
                metrics.append("learned")
            runners = {metric: partial(network.suggest, metric=metric) for metric in metrics}
            timed = race(runners, bench.sample(network, 50), rounds=2)
            for metric in metrics[1:]:
                yield [name, metric, timed[metric], timed[metric].over(timed[metrics[0]])]

    header = f"Network | Metric | {MILLISECONDS} | Time over `resource_allocation`, {RATIO}"
    table("Against our own resource allocation", header, rows())


def variants(bench: Bench) -> None:
    """The same links attached, and with a weight and a time on each."""

    def rows() -> Iterator[list[object]]:
        for name in bench.names(["ego-Facebook", "BlogCatalog"]):
            plain, timed = bench.network(name), bench.network(f"{name}-timed", _timed(bench, name))
            with _attached_copy(bench, plain) as attached:
                for metric in ("resource_allocation", "jaccard"):
                    runners: dict[str, Callable[[str], object]] = {
                        "plain": partial(plain.suggest, metric=metric),
                        "attached": partial(attached.suggest, metric=metric),
                        "weighted": partial(timed.suggest, metric=metric, weighted=True),
                        "decayed": partial(timed.suggest, metric=metric, half_life=100),
                    }
                    base, *others = race(runners, bench.sample(plain, 50), rounds=2).values()
                    yield [name, metric, *(one.over(base) for one in others)]

    header = "Network | Metric | Attached | `--weighted` | `--half-life`"
    table(f"Time over the plain loaded network, {RATIO}", header, rows())


@contextmanager
def projected(bench: Bench, network: lp.Network) -> Iterator[None]:
    bench.run(network, peers.UNPROJECT)
    bench.run(network, peers.PROJECT, label=f"Linkpred_{network.name}")
    try:
        yield
    finally:
        bench.run(network, peers.UNPROJECT)


def _against(
    bench: Bench,
    network: lp.Network,
    metric: str,
    cypher: str,
    count: int | None = None,
    rounds: int = 2,
) -> Sequence[object]:
    ours = partial(network.suggest, metric=metric, fallback=False)
    theirs, answers = bench.peer(network, cypher), dict[str, Any]()
    nodes = bench.sample(network, count)
    # A slow peer is timed once on a few nodes, so the plans and the pages are made ready first.
    theirs("")
    for node in nodes:
        ours(node)
    runners = {"ours": ours, "peer": lambda node: answers.update({node: theirs(node)})}
    timed = race(runners, nodes, rounds)
    for node, answer in answers.items():
        if answer is not None:
            scores = [row.score for row in ours(node)]
            check_same(f"The peer for {metric}", scores, [row["score"] for row in answer])
    return timed["ours"], timed["peer"], timed["peer"].over(timed["ours"])


def _timed(bench: Bench, name: str) -> Any:
    path = bench.scratch / f"{name}-timed.csv"
    columns = "*, 1 + hash(source, target) % 5 AS weight, hash(target, source) % 900 AS time"
    duckdb.read_csv(str(bench.file(name))).select(columns).write_csv(str(path))
    return path


@contextmanager
def _attached_copy(bench: Bench, network: lp.Network) -> Iterator[lp.Network]:
    """Give the loaded nodes a label of the user's kind as well, and attach them by that."""
    bench.run(network, "CREATE INDEX member IF NOT EXISTS FOR (n:Member) ON n.id")
    bench.run(network, "MATCH (n:Node) SET n:Member")
    bench.run(network, "CALL db.awaitIndexes()")
    try:
        yield bench.db.attach("Member", key="id", type="LINK", replace=True)
    finally:
        with suppress(lp.NotFoundError):
            bench.db.drop("Member")
        bench.run(network, "MATCH (n:Member) REMOVE n:Member")
