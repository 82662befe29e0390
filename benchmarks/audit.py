"""Plant bots and copies in real networks, and measure what `audit` finds and what it repairs.

Run `python benchmarks/audit.py [FILE ...]` with LINKPRED_DATA set to the data folder.
"""

import csv
import gzip
import os
import random
import sys
import time
from collections import Counter
from pathlib import Path

import networkx as nx

import linkpred_neo4j as lp

NETWORKS = [
    "networks/ego-Facebook.csv.gz",
    "networks/BlogCatalog.csv.gz",
    "networks/PB.csv",
    "networks/ca-GrQc.csv",
    "networks/Yeast.csv",
    "attributes/Caltech36-edges.csv",
]
SCRATCH = "audit-benchmark"
WELL_LINKED = 20
MAX_COPIES = 30
NODES_ASKED = 1000


def read(path: Path) -> nx.Graph:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return nx.Graph((row["source"], row["target"]) for row in csv.DictReader(lines))


def plant(real: nx.Graph, chance: random.Random) -> tuple[nx.Graph, set[str], dict[str, str]]:
    """Return the network with faults, its bots, and the original of each copy."""
    dirty, nodes = real.copy(), list(real)
    bots = [f"bot-{number}" for number in range(max(len(nodes) // 100, 1))]
    for bot in bots:
        victims = chance.sample(nodes, min(chance.randint(40, 300), len(nodes)))
        dirty.add_edges_from((bot, victim) for victim in victims)
    well_linked = [node for node in nodes if real.degree[node] >= WELL_LINKED]
    chosen = chance.sample(well_linked, min(len(well_linked) // 10, MAX_COPIES))
    originals = {f"copy-{node}": node for node in chosen}
    for copy, node in originals.items():
        kept = chance.sample(list(real[node]), round(0.9 * real.degree[node]))
        dirty.add_edges_from((copy, neighbor) for neighbor in kept)
    return dirty, set(bots), originals


def places_held(network, nodes: list[str], bots: set[str]) -> int:
    return sum(row.candidate in bots for row in network.suggest(*nodes, top=10))


def recall(network) -> float:
    return network.evaluate(metric=["resource_allocation"], seed=0)[0].recall


def measure_untouched(network) -> dict[str, str]:
    before = recall(network)
    started = time.perf_counter()
    flagged = Counter(finding.kind for finding in network.audit(apply=True))
    seconds = time.perf_counter() - started
    return {
        "Untouched: bots, duplicates": f"{flagged['bot']}, {flagged['duplicate']}",
        "Untouched: recall@10": f"{before:.4f} to {recall(network):.4f}",
        "Seconds": f"{seconds:.1f}",
    }


def measure_planted(
    network, asked: list[str], bots: set[str], originals: dict[str, str]
) -> dict[str, str]:
    before = places_held(network, asked, bots)
    findings = network.audit(apply=True)
    called_bots = {finding.node for finding in findings if finding.kind == "bot"}
    called_copies = {finding.node for finding in findings if finding.kind == "duplicate"}
    caught = len(called_bots & bots)
    return {
        "Bot precision": f"{caught / max(len(called_bots), 1):.2f}",
        "Bot recall": f"{caught / len(bots):.2f}",
        "Copies found": f"{len(called_copies & originals.keys())} of {len(originals)}",
        "Bots' top-10 places": f"{before} to {places_held(network, asked, bots)}",
    }


def measure(db, graph: nx.Graph, how, *truth) -> dict[str, str]:
    """Load the graph afresh, since replacing a network would keep its trust."""
    network = db.load(list(graph.edges), network=SCRATCH, replace=True)
    try:
        return how(network, *truth)
    finally:
        network.drop()


def main() -> None:
    paths = sys.argv[1:] or [Path(os.environ["LINKPRED_DATA"], name) for name in NETWORKS]
    with lp.connect() as db:
        for number, path in enumerate(map(Path, paths)):
            chance, real = random.Random(0), read(path)
            dirty, bots, originals = plant(real, chance)
            asked = chance.sample(list(real), min(NODES_ASKED, len(real)))
            row = {
                "Network": path.name.partition(".")[0],
                "Nodes": f"{len(real):,}",
                **measure(db, dirty, measure_planted, asked, bots, originals),
                **measure(db, real, measure_untouched),
            }
            if number == 0:
                print("|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
            print("|", " | ".join(row.values()), "|", flush=True)


if __name__ == "__main__":
    main()
