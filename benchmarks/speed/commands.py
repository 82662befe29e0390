"""Whole commands, as a shell runs them with the server up."""

import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import networkx

from benchmarks.speed.bench import Bench, figure, race, seconds, table, times
from benchmarks.speed.peers import TEXTBOOK

SCRIPT = Path(sys.executable).with_name("linkpred-neo4j")


def run(*words: object) -> None:
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run(list(map(str, words)), check=True, capture_output=True, env=environment)


def start_up(bench: Bench) -> None:
    def rows() -> Iterator[list[object]]:
        name = bench.network("ego-Facebook").name
        for words, imports in [
            (["suggest", "0", "--metric", "resource_allocation", "-n", name], "typer, neo4j"),
            (["--help"], "typer"),
        ]:
            runners = {
                "ours": lambda _, words=words: run(SCRIPT, *words),
                "bare": lambda _, imports=imports: run(sys.executable, "-c", f"import {imports}"),
            }
            ours, bare = race(runners, range(5), rounds=2).values()
            figures = figure(ours.median), f"`import {imports}`", figure(bare.median)
            yield [f"`{words[0]}`", *figures, times(ours.median / bare.median)]

    table("Start-up", "Command | ms | Floor | ms | Time over the floor", rows())


def long_jobs(bench: Bench) -> None:
    def rows() -> Iterator[list[object]]:
        blogs, twitter = bench.network("BlogCatalog"), bench.network("ego-Twitter")
        nodes, chance = bench.sample(twitter, 100_000), random.Random(1)
        pairs = [chance.sample(nodes, 2) for _ in range(1_000_000)]
        groups = networkx.planted_partition_graph(25, 20, 0.3, 0.004, seed=0)
        planted = bench.db.load(groups, "500 nodes in 25 groups", replace=True)
        for title, network, job in [
            ("`train --metric hierarchy`", planted, partial(planted.train, "hierarchy")),
            ("`train`", blogs, blogs.train),
            (
                "`evaluate`, the five two-hop metrics",
                twitter,
                partial(twitter.evaluate, [*TEXTBOOK]),
            ),
            ("`audit`", twitter, twitter.audit),
            ("`score --pairs`, a million at random", twitter, partial(twitter.score, pairs=pairs)),
        ]:
            yield [title, f"{network.name} ({network.info().links:,} links)", figure(seconds(job))]

    table("Long jobs", "Job | Network | Seconds", rows())


def every_command(bench: Bench) -> None:
    """On two networks with times, which nothing was tuned on."""
    files = {
        "coauthors": bench.data / "temporal/coauthors-geometry.csv.gz",
        "shopping": bench.data / "shopping/completejourney-purchases.csv.gz",
    }
    shop = {"two_mode": True, "source": "household_id", "target": "product_id"}
    small = bench.network("coauthors", files["coauthors"])
    large = bench.network("shopping", files["shopping"], **shop)
    out = bench.scratch / "out"

    def calls(network: Any) -> Iterator[tuple[str, list[object], Callable[[], object]]]:
        node, other = next(
            (row.node, row.candidate) for row in network.suggest(bench.sample(network, 1))
        )
        yield "info", ["info"], network.info
        yield "suggest", ["suggest", node], partial(network.suggest, node)
        for option, value in [("half_life", "90d"), ("as_of", network.info().newest)]:
            flag = f"--{option.replace('_', '-')}"
            call = partial(network.suggest, node, **{option: value})
            yield f"suggest {flag}", ["suggest", node, flag, value], call
        for command in ("score", "explain", "dismiss", "link"):
            yield command, [command, node, other], partial(getattr(network, command), node, other)
        network.unlink(node, other)
        yield "audit", ["audit"], network.audit
        yield "export", ["export", f"{out}.csv"], partial(network.export, f"{out}.csv")
        picture = partial(network.plot, node, output=f"{out}.png")
        yield "plot", ["plot", node, "--output", f"{out}.png"], picture

    def timed(network: Any) -> dict[str, str]:
        found = {}
        for title, words, call in calls(network):
            call()
            both = seconds(call), seconds(run, SCRIPT, *words, "-n", network.name)
            found[title] = " / ".join(figure(1000 * one) for one in both)
        return found

    first, second = timed(small), timed(large)
    rows = ([f"`{title}`", first[title], second[title]] for title in first)
    header = "Command | coauthors-geometry (11,666 links) | completejourney (440,992 links)"
    table("Every command, ms through the API / as a whole command", header, rows)
    for network in (small, large):
        network.drop()
