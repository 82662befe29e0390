"""The same rankings as NetworkX, on random dirty graphs and on a real network."""

import gzip

import networkx as nx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

PEERS = {
    "adamic_adar": nx.adamic_adar_index,
    "resource_allocation": nx.resource_allocation_index,
    "jaccard": nx.jaccard_coefficient,
    "preferential_attachment": nx.preferential_attachment,
    "common_neighbors": lambda graph, pairs: (
        (a, b, len(nx.common_neighbors(graph, a, b))) for a, b in pairs
    ),
}


def same_as_networkx(network, graph, nodes, top):
    for metric, peer in PEERS.items():
        expected = []
        for node in nodes:
            scored = peer(graph, [(node, other) for other in nx.non_neighbors(graph, node)])
            best = sorted(scored, key=lambda row: (-round(row[2], 10), row[1]))[:top]
            expected += [(a, b, pytest.approx(score)) for a, b, score in best if score > 0]

        found = network.suggest(nodes, metric=metric, top=top, fallback=False)

        assert [(row.node, row.candidate, row.score) for row in found] == expected, metric


@settings(
    max_examples=15,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    links=st.lists(st.tuples(*[st.integers(0, 14).map(str)] * 2), min_size=4, max_size=50),
    directed=st.booleans(),
    top=st.integers(1, 4),
)
def test_random_graphs_with_repeats_loops_and_isolated_nodes(graph_of, links, directed, top):
    dirty = (nx.MultiDiGraph if directed else nx.MultiGraph)([("0", "1"), *links])
    dirty.add_node("alone")
    clean = nx.Graph(dirty)
    clean.remove_edges_from(list(nx.selfloop_edges(clean)))

    same_as_networkx(graph_of(dirty), clean, sorted(clean), top)


def test_ego_facebook(graph_of, data):
    file = data / "networks/ego-Facebook.csv.gz"
    with gzip.open(file, "rt") as lines:
        graph = nx.parse_edgelist(list(lines)[1:], delimiter=",")

    same_as_networkx(graph_of(file), graph, ["0", "107", "11", "1912", "4038", "2500"], 10)
