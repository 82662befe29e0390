"""Every node's top 10 by Jaccard, which all the peers have."""

import heapq
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import duckdb
import networkit
import networkx
import numpy as np
from scipy import sparse

import linkpred_neo4j as lp
from benchmarks.speed import peers
from benchmarks.speed.bench import Bench, check_same, figure, seconds, table, times
from benchmarks.speed.one_node import projected

CORES = os.cpu_count() or 1
SAMPLED = 150
# GDS compares every pair of nodes. Above so many nodes, it is timed on so many pairs and scaled up.
MOST_FOR_GDS, GDS_COMPARISONS = 20_000, 200_000_000

Scores = list[list[float]]


def measure(bench: Bench) -> None:
    def rows() -> Iterator[list[object]]:
        for name in bench.names(["BlogCatalog", "ego-Twitter", "clustered-10M"]):
            network = bench.network(name)
            sample = bench.sample(network, SAMPLED)
            ask = {"metric": "jaccard", "fallback": False}
            ours = [[row.score for row in network.suggest(node, **ask)] for node in sample]
            taken = seconds(lambda: sum(1 for _ in network.iter_suggest(all=True, **ask)))  # noqa: B023
            with projected(bench, network):
                others = [_gds_seconds(bench, network)]
            links = duckdb.read_csv(str(bench.file(name))).fetchnumpy()
            ids, ends = np.unique([links["source"], links["target"]], return_inverse=True)
            nodes = np.searchsorted(ids, list(map(int, sample))).tolist()
            for peer in (_networkit, _networkx, _scipy):
                top_tens = peer(ends.reshape(2, -1), len(ids))
                asked = range(len(ids)) if peer is _scipy else nodes
                start = time.perf_counter()
                found = top_tens(asked)
                # NetworKit uses every core by itself. NetworkX is credited with them all.
                share = len(ids) / len(asked) / (CORES if peer is _networkx else 1)
                others.append((time.perf_counter() - start) * share)
                for place, node in enumerate(nodes):
                    check_same(peer.__name__, ours[place], found[node if peer is _scipy else place])
            yield [name, figure(taken), *(f"{figure(s)} ({times(s / taken)})" for s in others)]

    header = "Network | Ours, s | GDS node similarity | NetworKit | NetworkX | SciPy, one core"
    table("Every node's top 10, in seconds (and our speed-up)", header, rows())


def _gds_seconds(bench: Bench, network: lp.Network) -> float:
    size, cores = network.info().nodes, min(4, CORES)
    if size <= MOST_FOR_GDS:
        return seconds(bench.run, network, peers.GDS_ALL, cores=cores)
    some = bench.sample(network, GDS_COMPARISONS // size)
    # The time for one node is that of setting up, which is paid once.
    setting_up, taken = (
        seconds(bench.run, network, peers.GDS_SOME, nodes=nodes, cores=cores)
        for nodes in (some[:1], some)
    )
    return setting_up + (taken - setting_up) * size / len(some)


def _unlinked_pairs(node: int, around: Callable[[int], Iterable[int]]) -> list[tuple[int, int]]:
    near = set(around(node))
    return [(node, other) for other in set().union(*map(around, near)) - near - {node}]


def _networkit(ends: Any, size: int) -> Callable[[Sequence[int]], Scores]:
    graph = networkit.Graph(size)
    for source, target in np.unique(np.sort(ends, axis=0), axis=1).T.tolist():
        graph.addEdge(source, target)
    index = networkit.linkprediction.JaccardIndex(graph)

    def top_ten(node: int) -> list[float]:
        pairs = _unlinked_pairs(node, graph.iterNeighbors)
        return heapq.nlargest(10, (score for _, score in index.runOn(pairs)))

    return lambda nodes: [top_ten(node) for node in nodes]


def _networkx(ends: Any, size: int) -> Callable[[Sequence[int]], Scores]:
    graph = networkx.Graph(ends.T.tolist())

    def top_ten(node: int) -> list[float]:
        scored = networkx.jaccard_coefficient(graph, _unlinked_pairs(node, graph.neighbors))
        return heapq.nlargest(10, (score for _, _, score in scored))

    return lambda nodes: [top_ten(node) for node in nodes]


def _scipy(ends: Any, size: int) -> Callable[[Sequence[int]], Scores]:
    one_way = sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)), shape=(size, size))
    links = ((one_way + one_way.T) > 0).astype(np.int32)
    degree, known = links.sum(axis=1), links + sparse.eye_array(size, dtype=np.int32, format="csr")

    def top_tens(nodes: Sequence[int]) -> Scores:
        found = []
        for start in range(0, len(nodes), 1000):
            block = nodes[start : start + 1000]
            shared = links[block] @ links
            shared = shared - shared.multiply(known[block])
            for node, first, last in zip(block, shared.indptr, shared.indptr[1:], strict=False):
                count, others = shared.data[first:last], shared.indices[first:last]
                scores = count / (degree[node] + degree[others] - count)
                best = np.partition(scores, -10)[-10:] if len(scores) > 10 else scores
                found.append(np.sort(best[best > 0])[::-1].tolist())
        return found

    return top_tens
