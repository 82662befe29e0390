from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.learning import dendrograms
from linkpred_neo4j.learning.dendrograms import MAX_NODES, sample_dendrograms

TWO_TRIANGLES = np.array([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)])


def mean_probabilities(found):
    total = np.zeros((found.nodes, found.nodes))
    for cut in np.flatnonzero(found.probability):
        left, right = found.leaf[found.start[cut] : cut], found.leaf[cut : found.end[cut]]
        total[np.ix_(left, right)] += found.probability[cut]
    return (total + total.T) / found.samples


def every_tree(leaves):
    """Yield each dendrogram as a list of its forks."""
    if len(leaves) == 1:
        yield []
    for count in range(1, len(leaves)):
        for right in combinations(leaves[1:], count):
            left = [leaf for leaf in leaves if leaf not in right]
            for a, b in product(every_tree(left), every_tree(right)):
                yield [(left, right), *a, *b]


def test_samples_agree_with_all_945_dendrograms_weighted_by_likelihood():
    linked = nx.to_numpy_array(nx.Graph(TWO_TRIANGLES.tolist()), nodelist=range(6))
    likelihoods, tables = [], []
    for tree in every_tree(range(6)):
        table = np.zeros((6, 6))
        for left, right in tree:
            table[np.ix_(left, right)] = linked[np.ix_(left, right)].mean()
        table += table.T
        tables.append(table)
        likelihoods.append(np.where(linked, table, 1 - table)[np.triu_indices(6, 1)].prod())

    sampled = [mean_probabilities(sample_dendrograms(6, TWO_TRIANGLES, seed=s)) for s in range(8)]

    assert len(tables) == 945
    exact = np.average(tables, axis=0, weights=likelihoods)
    assert np.mean(sampled, axis=0) == pytest.approx(exact, abs=0.02)


def test_a_missing_link_inside_a_group_is_the_likeliest():
    groups = nx.ring_of_cliques(5, 8)
    groups.remove_edge(3, 4)

    found = sample_dendrograms(40, np.array(groups.edges), seed=0)

    scores = mean_probabilities(found)
    assert found.converged
    assert max(nx.non_edges(groups), key=lambda pair: scores[pair]) == (3, 4)
    assert scores.sum() / 2 == pytest.approx(groups.number_of_edges())
    assert found.leaf[found.slot].tolist() == list(range(40)) * found.samples


def test_a_chain_that_is_still_climbing_has_not_converged(monkeypatch):
    monkeypatch.setattr(dendrograms, "_steps_per_round", lambda nodes, links: 5000)
    monkeypatch.setattr(dendrograms, "MAX_ROUNDS", 5)

    found = sample_dendrograms(300, np.array(nx.ring_of_cliques(30, 10).edges), seed=0)

    assert not found.converged


def test_the_seed_alone_decides_whatever_the_direction_repeats_and_loops():
    messy = np.vstack([TWO_TRIANGLES[::-1, ::-1], TWO_TRIANGLES, [(1, 1)]])

    first = sample_dendrograms(6, TWO_TRIANGLES, seed=1)

    assert np.array_equal(first.leaf, sample_dendrograms(6, messy, seed=1).leaf)
    assert not np.array_equal(first.leaf, sample_dendrograms(6, messy, seed=2).leaf)


@pytest.mark.parametrize(("nodes", "links", "expected"), [(2, [(0, 1)], 1), (4, [], 0)])
def test_the_smallest_networks_have_their_only_answer(nodes, links, expected):
    found = sample_dendrograms(nodes, np.array(links, int), seed=0)

    assert mean_probabilities(found)[0, 1] == expected


@pytest.mark.parametrize(("nodes", "message"), [(MAX_NODES + 1, "has 3,001"), (5, "0 to 4")])
def test_too_many_nodes_or_links_to_unknown_ones_are_refused(nodes, message):
    with pytest.raises(InputError, match=message):
        sample_dendrograms(nodes, TWO_TRIANGLES, seed=0)
