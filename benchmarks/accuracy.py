"""Measure how well the trained models predict links on public networks, through the public API.

Run `python -m benchmarks.accuracy [ROW ...]` with LINKPRED_DATA set to the data folder. The row
`shopping` needs the `benchmark` dependency group. Each row prints a Markdown table.
"""

import argparse
import csv
import gzip
import logging
import os
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from statistics import fmean

import pandas

import linkpred_neo4j as lp

NAME = "accuracy-benchmark"
TOP = 10
# AUC % of Zhang and Chen's SEAL (2018), on other splits. Not checked against the paper itself.
SEAL = {
    "USAir": 96.62,
    "NS": 98.85,
    "PB": 94.72,
    "Yeast": 97.91,
    "Celegans": 90.30,
    "Power": 87.61,
    "Router": 96.38,
    "Ecoli": 97.64,
}
RANKED = ["ego-Facebook", "BlogCatalog", "PB", "Yeast"]
# Walks of four links, and counted paths, take too long on a network with more links than this.
LONG_WALKS, LONG_WALKS_UP_TO = {"katz", "rooted_pagerank", "short_paths"}, 50_000
FEW_LINKS = 10

Pair = tuple[str, str]
Sought = Mapping[str, set[str]]
Table = Iterator[Sequence[object]]


@dataclass
class Bench:
    db: lp.Database
    data: Path
    splits: int | None
    nodes: int
    only: list[str] | None

    def load(self, links: object, **options: object) -> lp.Network:
        return self.db.load(links, NAME, replace=True, **options)

    def file(self, name: str) -> Path:
        return next(self.data.glob(f"*/{name}.csv*"))

    def rows(self, name: str) -> list[list[str]]:
        path = self.file(name)
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            return list(csv.reader(lines))[1:]

    def chosen(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self.only or name in self.only]

    def sample(self, sought: Sought) -> Sought:
        nodes = random.Random(0).sample(sorted(sought), min(self.nodes, len(sought)))
        return {node: sought[node] for node in nodes}


def pairs(bench: Bench) -> Table:
    """learned_pairs: AUC % on the fixed splits"""
    yield "network", "resource_allocation", "learned_pairs", "SEAL (published)"
    table = []
    for name in bench.chosen(SEAL):
        # Ids count from 0, and those of NS that have no link are in its splits too.
        count = 1589 if name == "NS" else 1 + max(int(id) for row in bench.rows(name) for id in row)
        net = bench.load(bench.file(name), nodes=pandas.DataFrame({"id": range(count)}))
        metrics = ["resource_allocation", "learned_pairs"]
        runs = [
            net.evaluate(metrics, holdout=bench.file(f"{name}_{number + 1}"), sample=1)
            for number in range(min(bench.splits or 5, 5))
        ]
        table.append([100 * fmean(row.auc for row in rows) for rows in zip(*runs, strict=True)])
        table[-1].append(SEAL[name])
        yield name, *(f"{auc:.2f}" for auc in table[-1])
    yield "mean", *(f"{fmean(column):.2f}" for column in zip(*table, strict=True))


def ranking(bench: Bench) -> Table:
    """learned: recall@10 with 10% of the links hidden"""
    yield "network", "resource_allocation", "best single metric", "learned", "shortlist overlap"
    table = []
    for name in bench.chosen(RANKED):
        runs, overlaps = defaultdict(list), []
        for seed in range(bench.splits or 1):
            kept, sought = hide(bench.rows(name), 0.1, seed)
            net, sought = bench.load(kept), bench.sample(linked_only(sought, kept))
            net.train(seed=seed)
            for metric in ["learned", *single_metrics(len(kept))]:
                runs[metric].append(recall(suggested(net, sought, metric), sought))
            some = list(sought)[:50]
            exact = suggested(net, some, "learned", exact=True)
            overlaps.append(recall(suggested(net, some, "learned"), exact))
        means = {metric: fmean(each) for metric, each in runs.items()}
        learned, best = means.pop("learned"), max(means, key=means.__getitem__)
        table.append((means["resource_allocation"], means[best], learned, fmean(overlaps)))
        yield name, table[-1][0], f"{means[best]:.3f} ({best})", *table[-1][2:]
    yield "mean", *map(fmean, zip(*table, strict=True))


def messages(bench: Bench) -> Table:
    """CollegeMsg: new contacts in the last 20% of the messages"""
    times = sorted(int(row[2]) for row in bench.rows("CollegeMsg"))
    net = bench.load(bench.file("CollegeMsg"), time="time", directed=True)
    metrics = ["resource_allocation", "preferential_attachment", "three_step_walk", "learned"]
    rows = net.evaluate(metrics, after=times[len(times) * 4 // 5], sample=bench.nodes)
    yield "metric", "recall@10", "times resource_allocation"
    for row in rows:
        yield row.metric, row.recall, f"{row.recall / rows[0].recall:.1f}"


def shopping(bench: Bench) -> Table:
    """completejourney: products new to a household in the last 20% of the time"""
    events = [
        (household, product, datetime.fromisoformat(when))
        for household, _, product, _, _, when in bench.rows("completejourney-purchases")
    ]
    first, last = (end(when for *_, when in events) for end in (min, max))
    cut = first + 0.8 * (last - first)
    past = [event for event in events if event[2] <= cut]
    bought = Counter(event[:2] for event in past)
    households, products = map(set, zip(*bought, strict=True))
    new = defaultdict(set)
    for household, product, _ in events:
        if household in households and product in products and (household, product) not in bought:
            new[household].add(product)
    sought = bench.sample(new)
    table = pandas.DataFrame(past, columns=["source", "target", "time"])
    net = bench.load(table, time="time", two_mode=True)
    net.train()
    found = {
        "popularity": suggested(net, sought, "preferential_attachment", side="source"),
        "three_step_walk": suggested(net, sought, "three_step_walk", side="source"),
        **{f"ALS, {size} factors": als(bought, sought, size) for size in (16, 64)},
        "learned": suggested(net, sought, "learned", side="source"),
    }
    scores = {
        method: fmean(len(lists[node] & sought[node]) / TOP for node in sought)
        for method, lists in found.items()
    }
    yield "method", "precision@10", "times popularity"
    for method, precision in scores.items():
        yield method, precision, f"{precision / scores['popularity']:.2f}"


def attributes(bench: Bench) -> Table:
    """Caltech36: recall@10 of learned with 20% of the links hidden"""
    people = bench.file("Caltech36-nodes")
    columns = list(pandas.read_csv(people).columns[1:])
    runs = defaultdict(list)
    for seed in range(bench.splits or 1):
        kept, sought = hide(bench.rows("Caltech36-edges"), 0.2, seed)
        degrees = Counter(node for link in kept for node in link)
        few = {node: others for node, others in sought.items() if degrees[node] <= FEW_LINKS}
        rest = {node: others for node, others in sought.items() if node not in few}
        for attribute in (None, columns):
            net = bench.load(kept, nodes=people, attribute=attribute)
            net.train(seed=seed)
            found = suggested(net, sought, "learned")
            for group, some in [("all", sought), (f"up to {FEW_LINKS} links", few), ("more", rest)]:
                runs[group, bool(attribute)].append(recall(found, some))
    yield "people", "without attributes", "with attributes"
    for group in dict.fromkeys(group for group, _ in runs):
        yield group, fmean(runs[group, False]), fmean(runs[group, True])


def hierarchy(bench: Bench) -> Table:
    """hierarchy: AUC with 85% of the links seen"""
    yield "network", "hierarchy", "standard deviation", "Clauset and others (published)"
    for name, published in [("terrorist", 0.845), ("grassland", 0.743)]:
        net = bench.load(bench.file(name))
        (row,) = net.evaluate("hierarchy", hide=0.15, repeats=bench.splits or 25)
        yield name, row.auc, row.auc_spread or "", published


def hide(rows: Iterable[Sequence[str]], fraction: float, seed: int) -> tuple[list[Pair], Sought]:
    """Give the links that stay, and for each node the others that it should find."""
    links = sorted({(min(row[:2]), max(row[:2])) for row in rows if row[0] != row[1]})
    random.Random(seed).shuffle(links)
    count, sought = round(fraction * len(links)), defaultdict(set)
    for a, b in links[:count]:
        sought[a].add(b)
        sought[b].add(a)
    return sorted(links[count:]), sought


def linked_only(sought: Sought, links: Iterable[Pair]) -> Sought:
    """A node that has lost all its links is no longer in the network, so it cannot be asked."""
    present = {node for link in links for node in link}
    return {node: others for node, others in sought.items() if node in present}


def single_metrics(links: int) -> list[str]:
    left_out = {"learned", "learned_pairs", "hierarchy"}
    left_out |= LONG_WALKS if links > LONG_WALKS_UP_TO else set()
    return [row.metric for row in lp.metrics() if row.metric not in left_out]


def suggested(net: lp.Network, nodes: Iterable[str], metric: str, **options: object) -> Sought:
    found = defaultdict(set)
    for row in net.suggest(list(nodes), metric=metric, top=TOP, fallback=False, **options):
        found[row.node].add(row.candidate)
    return found


def recall(found: Sought, sought: Sought) -> float:
    return fmean(len(found[node] & others) / len(others) for node, others in sought.items())


def als(bought: Iterable[Pair], households: Iterable[str], factors: int) -> Sought:
    """Recommend with `implicit`'s alternating least squares, on who has bought what."""
    from implicit.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix
    from threadpoolctl import threadpool_limits

    (rows, users), (columns, items) = (
        pandas.Series(ends).factorize() for ends in zip(*bought, strict=True)
    )
    matrix = csr_matrix(([1.0] * len(rows), (rows, columns)))
    asked = users.get_indexer(list(households))
    with threadpool_limits(1):
        model = AlternatingLeastSquares(factors, num_threads=1, random_state=0)
        model.fit(matrix, show_progress=False)
        best, _ = model.recommend(asked, matrix[asked], N=TOP)
    return {users[row]: set(items[chosen]) for row, chosen in zip(asked, best, strict=True)}


ROWS = {row.__name__: row for row in (pairs, ranking, messages, shopping, attributes, hierarchy)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; default all")
    parser.add_argument("--splits", type=int, help="default 5 for pairs, 25 for hierarchy, else 1")
    parser.add_argument("--nodes", type=int, default=1000, help="most nodes to rank for")
    parser.add_argument("--only", action="append", help="a network of pairs or ranking")
    given = parser.parse_args()
    if set(given.rows) - set(ROWS) or not os.environ.get("LINKPRED_DATA"):
        parser.error(f"Set LINKPRED_DATA, and choose rows from: {', '.join(ROWS)}.")
    logging.getLogger("linkpred_neo4j").setLevel(logging.ERROR)
    with lp.connect() as db:
        bench = Bench(db, Path(os.environ["LINKPRED_DATA"]), given.splits, given.nodes, given.only)
        try:
            for name in given.rows or ROWS:
                print(f"\n### {ROWS[name].__doc__}\n")
                for number, row in enumerate(ROWS[name](bench)):
                    cells = (f"{one:.3f}" if isinstance(one, float) else str(one) for one in row)
                    rule = "" if number else "\n" + "|---" * len(row) + "|"
                    print(f"| {' | '.join(cells)} |{rule}", flush=True)
        finally:
            with suppress(lp.NotFoundError):
                db.drop(NAME)


if __name__ == "__main__":
    main()
