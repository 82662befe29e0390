"""Scores that can be worked out by hand, on the inputs that trip other tools up."""

from itertools import combinations
from math import log, sqrt

import pytest
from pytest import approx

from linkpred_neo4j.scoring.questions import Question, compose


def scores(network, source, target, *metrics, **options):
    return [row.score for row in network.score(source, target, metric=metrics, **options)]


def ranking(network, node, metric, **options):
    rows = network.suggest(node, metric=metric, fallback=False, **options)
    return [(row.candidate, approx(row.score)) for row in rows]


def star(centre, leaves):
    return [(centre, f"friend{leaf}") for leaf in leaves]


def test_adam_and_dexter_share_only_jacob(db, name):
    demo = db.demo(f"{name}demo")
    try:
        assert demo.score("Adam", "Dexter", metric="adamic_adar") == approx(1.4427, abs=5e-5)
        assert [(one.via, one.note) for one in demo.explain("Adam", "Dexter")] == [
            ("Jacob", "2 links")
        ]
    finally:
        demo.drop()


def test_jaccard_prefers_fewer_shared_friends_among_far_fewer(graph_of):
    network = graph_of(
        star("Alex", range(200)) + star("Kim", range(130, 1130)) + star("James", range(-70, 30))
    )

    assert scores(network, "Alex", "Kim", "common_neighbors", "jaccard") == approx([70, 70 / 1130])
    assert ranking(network, "Alex", "jaccard") == [("James", 30 / 270), ("Kim", 70 / 1130)]


def test_preferential_attachment_multiplies_the_degrees_of_strangers(graph_of):
    network = graph_of(star("a", range(10)) + star("b", range(10, 30)))

    assert ranking(network, "a", "preferential_attachment", top=1) == [("b", 200)]
    evidence = network.explain("a", "b", metric="preferential_attachment")
    assert [(one.via, one.contribution) for one in evidence] == [("a", 10), ("b", 20)]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("links", ["a-b b-a b-c c-b", "a-b a-b b-c", "a-b b-c b-b a-a"])
def test_repeats_and_loops_make_no_extra_neighbour(graph_of, links, directed):
    network = graph_of(links, directed=directed)
    metrics = "adamic_adar", "common_neighbors", "jaccard", "resource_allocation"

    assert scores(network, "a", "c", *metrics) == approx([1 / log(2), 1, 1, 0.5])
    assert network.score("a", "c", metric="preferential_attachment") == 1
    assert [row.candidate for row in network.suggest("a")] == ["c"]


@pytest.mark.parametrize("direction", [None, "shared-out"])
def test_a_neighbour_that_points_to_one_node_has_a_finite_share(graph_of, direction):
    network = graph_of("a-m b-m m-z", directed=True)

    found = scores(network, "a", "b", "adamic_adar", "resource_allocation", direction=direction)

    assert found == approx([1 / log(3), 1 / 3])


def test_jaccard_is_a_fraction(graph_of):
    assert graph_of("a-x a-y b-y b-z").score("a", "b", metric="jaccard") == approx(1 / 3)


def test_only_new_people_are_suggested(graph_of):
    network = graph_of("a-b c-a b-c b-d c-d d-e")

    assert ranking(network, "a", "common_neighbors") == [("d", 2)]
    assert ranking(network, "a", "preferential_attachment") == [("d", 6), ("e", 2)]


def test_the_order_of_a_sum_does_not_break_a_tie(graph_of):
    # As floats, 0.1 + 0.2 is more than 0.3.
    links = [("x", "p", 1), ("x", "q", 1), ("x", "r", 1)]
    network = graph_of([*links, ("p", "b", 0.1), ("q", "b", 0.2), ("r", "a", 0.3)], weight=3)

    assert ranking(network, "x", "common_neighbors", weighted=True, top=1) == [("a", 0.3)]


def test_katz_counts_walks_that_reuse_a_link(graph_of):
    assert graph_of("a-b b-c").score("a", "c", metric="katz", beta=0.1) == approx(0.0102)


def test_katz_sums_eighty_million_walks_without_listing_them(graph_of):
    network = graph_of([pair for pair in combinations(range(1, 41), 2) if pair != (1, 2)])
    walks = [38, 1406, 54910, 2138526, 83298622]
    options = {"metric": "katz", "beta": 0.01, "max_length": 6}

    expected = sum(count * 0.01**length for length, count in enumerate(walks, 2))
    assert network.score(1, 2, **options) == approx(expected)
    evidence = network.explain(1, 2, **options)
    assert [one.via for one in evidence][-1] == "(other paths)"
    assert sum(one.contribution for one in evidence) == approx(expected)


def test_more_shortest_paths_win_a_tie(graph_of):
    network = graph_of("x-p x-q p-a p-b q-b a-far")

    assert ranking(network, "x", "shortest_path") == [("b", 1 / 2), ("a", 1 / 2), ("far", 1 / 3)]


def test_cosine_and_the_walks_give_their_formulas(graph_of):
    # Three links lead from q to a, through x or b (2 links each) and then p (3 links).
    network = graph_of("x-p x-q p-a p-b q-b a-far")
    chance = 2 * 1 / 2 * 1 / 2 * 1 / 3

    found = scores(network, "q", "a", "short_paths", "l3", "three_step_walk", "rooted_pagerank")

    assert found == approx([2, 2 / sqrt(2 * 3), chance, 0.15 * 0.85**3 * chance])
    assert scores(network, "q", "a", "three_step_walk", popularity_penalty=1) == approx(
        [chance / 2]
    )
    assert scores(network, "p", "q", "cosine") == approx([2 / sqrt(3 * 2)])


def test_the_most_alike_need_not_share_the_most(graph_of):
    # Enough share more for the query to set its bar by them alone.
    large = [link for number in range(9) for link in star(f"large{number}", range(1, 7))]
    network = graph_of(star("x", range(4)) + large + star("small", range(2)))

    assert ranking(network, "x", "jaccard", top=1) == [("small", 2 / 4)]
    assert ranking(network, "x", "cosine", top=1) == [("small", 2 / sqrt(4 * 2))]


def test_a_hub_that_is_ignored_is_still_in_the_union_once(graph_of):
    network = graph_of("a-hub b-hub c-hub a-z b-z")

    assert network.score("a", "b", metric="jaccard", max_degree=2) == approx(1 / 2)


def test_with_direction_a_follower_can_be_suggested(graph_of):
    network = graph_of("a-b b-c c-a", directed=True)

    assert ranking(network, "a", "common_neighbors", direction="out") == [("c", 1)]


def test_as_of_keeps_an_event_at_that_very_time_and_none_after(graph_of):
    events = [("a", "z", 5), ("a", "z", 6), ("z", "b", 5), ("z", "late", 6), ("a", "b", 6)]
    network = graph_of(events, time=3)

    assert ranking(network, "a", "common_neighbors", as_of=5, weighted=True) == [("b", 1)]


def test_trust_lowers_a_candidate_and_a_shared_neighbour_alike(graph_of):
    network = graph_of("x-p p-a p-b x-q q-c")
    network.trust("a", 0.5)
    network.trust("q", 0.25)

    assert ranking(network, "x", "common_neighbors") == [("b", 1), ("a", 0.5), ("c", 0.25)]


def test_dismissing_an_item_spares_the_user_with_the_same_id(graph_of):
    network = graph_of("1-1 2-1 2-2", two_mode=True)
    network.dismiss("1", "2")

    assert ranking(network, "1", "three_step_walk") == []
    assert ranking(network, "1", "common_neighbors", same_side=True) == [("2", 1)]


@pytest.mark.slow
def test_a_degree_product_does_not_overflow(graph_of):
    network = graph_of(star("p", range(50_000)) + star("q", range(50_000)))

    found = scores(network, "p", "q", "preferential_attachment", "common_neighbors")

    assert found == [2_500_000_000, 50_000]


@pytest.mark.slow
def test_a_hub_of_200_000_links_ties_by_id_as_text(graph_of):
    network = graph_of([("h", f"n{leaf}") for leaf in range(1, 200_001)])

    found = ranking(network, "n1", "adamic_adar", top=3)

    assert found == [(leaf, 1 / log(200_000)) for leaf in ("n10", "n100", "n1000")]


@pytest.mark.slow
def test_a_suggestion_seeks_its_node_and_scans_nothing(graph_of, db):
    size = 100_000
    network = graph_of([(node, (node + step) % size) for node in range(size) for step in (1, 2)])

    assert network.report.links == 200_000
    expected = [("3", 2), ("99997", 2), ("4", 1), ("99996", 1)]
    assert ranking(network, 0, "common_neighbors") == expected

    question = Question("top", "common_neighbors", explained=True)
    text, values, _ = compose(network._shelf, network._shelf.net, question, fresh=True)
    done = db.connection.driver.execute_query(f"EXPLAIN {text}", values, nodes=["0"], top=10)
    plan = done.summary.plan["args"]["string-representation"]
    assert "NodeIndexSeek" in plan
    assert "Scan" not in plan
    assert "CartesianProduct" not in plan


@pytest.mark.parametrize("metric", ["cosine", "jaccard", "rooted_pagerank"])
def test_links_that_have_all_but_decayed_give_no_infinite_score(graph_of, metric):
    links = [("a", "b", 0), ("b", "c", 1040), ("d", "b", 440), ("c", "e", 1040)]

    rows = graph_of(links, time=3).suggest(all=True, metric=metric, half_life=1, fallback=False)

    assert all(0 < row.score <= 1 for row in rows)
    assert ("e", "b") in [(row.node, row.candidate) for row in rows]
