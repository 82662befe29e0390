"""A scratch copy holds just what is visible, tells nothing of its network, and goes away."""

import numpy as np
import pandas as pd
import pytest

from linkpred_neo4j.learning.scratch import scratch_copy
from linkpred_neo4j.scoring.options import PLAIN, Options
from linkpred_neo4j.scoring.pairs import score_pairs

EVENTS = pd.DataFrame(
    [
        ("a", "b", "secret", 1, 1),
        ("a", "b", "secret", 8, 2),
        ("b", "a", "other", 9, 4),
        ("b", "c", "secret", 2, 1),
        ("c", "d", "other", 3, 1),
        ("a", "c", "secret", 6, 1),
        ("c", "a", "other", 7, 1),
        ("d", "e", "secret", 7, 1),
    ],
    columns=["source", "target", "type", "time", "weight"],
)
CITIES = pd.DataFrame({"id": list("ade"), "name": ["Ann", "Dan", "Eve"], "city": ["Oslo"] * 3})


@pytest.fixture
def network(graph_of):
    return graph_of(EVENTS, directed=True, nodes=CITIES, attribute="city")


@pytest.fixture
def stored(cypher):
    """List the copy's relationships as Neo4j holds them, by the keys of their ends."""

    def read(scratch):
        scratch.scorer.shelf.read()
        rows = cypher("""
            MATCH (a:LinkpredScratch)-[link]->(b)
            RETURN toInteger(a.id), coalesce(toInteger(b.id), -1), coalesce(link.weight, 0)
        """)
        return sorted(map(tuple, rows))

    return read


def scores(scratch, pair, *metrics):
    pairs = scratch.id_pairs(np.array([pair]))
    found = (score_pairs(scratch.scorer, pairs, one, scratch.options, (0, 0)) for one in metrics)
    return [each.get(pairs[0], 0.0) for each, _ in found]


def test_a_hidden_pair_leaves_no_reverse_link_behind(graph_of):
    network = graph_of("a-b b-a b-c c-b a-c c-a", directed=True)

    with scratch_copy(network._shelf, PLAIN) as scratch:
        assert len(scratch.random_split(0, 0.34).hidden) == 1
        with scratch.hiding(scratch.given_split(np.array([[0, 2]]))):
            assert len(scratch.pairs()) == 2
            assert scores(scratch, (0, 2), "jaccard", "preferential_attachment") == [1, 1]


def test_a_time_split_hides_later_events_and_nodes_and_the_facts_follow(network, stored):
    with scratch_copy(network._shelf, PLAIN) as scratch:
        split = scratch.time_split(5)
        with scratch.hiding(split):
            # e has no link yet, so it is not in Oslo (-1) either.
            assert stored(scratch) == [(0, -1, 0), (0, 1, 1), (1, 2, 1), (2, 3, 1), (3, -1, 0)]
            facts = scratch.scorer.shelf.read()[1]

    assert (split.hidden.tolist(), split.left_out) == ([[0, 2]], 1)
    assert split.non_links(99, 0).tolist() == [[0, 3], [1, 3], [3, 0], [3, 1]]
    assert (facts.newest, facts.degrees) == (3, [2, 2, 2, 2])


def test_splits_nest_and_each_puts_back_what_it_hid(network, stored):
    with scratch_copy(network._shelf, PLAIN) as scratch:
        whole = stored(scratch)
        with scratch.hiding(scratch.given_split(np.array([[0, 2]]))):
            outer = stored(scratch)
            inner = scratch.time_split(2)
            with scratch.hiding(inner):
                assert stored(scratch) == [(0, -1, 0), (0, 1, 1), (1, 2, 1)]
            assert stored(scratch) == outer
        assert stored(scratch) == whole

    assert outer == [link for link in whole if {*link[:2]} != {0, 2}]
    # To the inner split, the pair that the outer one hides is a non-link like any other.
    assert inner.non_links(99, 0).tolist() == [[0, 2], [2, 0]]


def test_a_model_that_has_seen_a_link_is_set_aside_while_it_is_hidden(network):
    with scratch_copy(network._shelf, PLAIN) as scratch:
        shelf = scratch.scorer.shelf
        shelf.save_model(shelf.net, "learned", {"seen": [1]}, {})
        with scratch.hiding(scratch.random_split(0, 0.2)):
            assert (shelf.net.models, shelf.model("learned")) == ({}, {})
        assert shelf.model("learned") == {"seen": [1]}


def test_the_copy_scores_as_the_network_does_under_options_and_trust(network):
    given = {"type_weight": {"secret": 3}, "half_life": 2, "as_of": 8.5}
    network.trust("c", 0.5)

    with scratch_copy(network._shelf, Options.of(**given)) as scratch:
        found = scores(scratch, (1, 3), "resource_allocation")

    assert found == [pytest.approx(network.score("b", "d", **given))]
    assert found[0] > 0


def test_the_copy_ends_at_as_of_and_a_time_split_counts_ages_from_its_last_event(network):
    with scratch_copy(network._shelf, Options.of(as_of=6, half_life=1)) as scratch:
        assert scratch.pairs().tolist() == [[0, 1], [0, 2], [1, 2], [2, 3]]
        with scratch.hiding(scratch.time_split(5)):
            # The last is c-d, at 3, when b-c is one half-life old.
            assert scores(scratch, (1, 3), "common_neighbors") == [0.5]


def test_the_copy_is_anonymous_and_is_deleted_even_after_an_error(network, cypher):
    everything = """
        MATCH (node:LinkpredScratch)-[link]-(other)
        RETURN properties(node), type(link), properties(other)
    """
    with pytest.raises(ZeroDivisionError), scratch_copy(network._shelf, PLAIN) as scratch:
        scratch.scorer.shelf.read()
        text = str(cypher(everything))
        raise ZeroDivisionError

    assert "LINK_0" in text
    assert not [word for word in ("'a'", "Ann", "Oslo", "city", "secret") if word in text]
    assert not cypher("MATCH (node:LinkpredScratch|LinkpredScratchAttribute) RETURN node")
