"""Filters, attributes, two-mode networks, groups, newcomers and whole-network questions."""

from math import log

import networkx as nx
import pytest
from pytest import approx

import linkpred_neo4j as lp

KARATE = nx.relabel_nodes(nx.Graph(nx.karate_club_graph().edges), str)
PEOPLE = [
    {"id": "ann", "name": "Ann Lee", "city": "Oslo", "subject": "Latin"},
    {"id": "bob", "name": "Bob Roy", "city": "Oslo", "subject": "Law"},
    {"id": "cy", "name": "Cy Fox", "city": "Oslo", "subject": "Art"},
    {"id": "di", "name": "Di Wu", "city": "Rome", "subject": "Latin"},
    {"id": "ed", "name": "Ed Ng", "city": "Oslo", "subject": "Music"},
]
PURCHASES = [
    ("1", "milk", 10),
    ("1", "1", 100),
    ("2", "milk", 100),
    ("2", "tea", 100),
    ("3", "1", 100),
    ("3", "jam", 100),
]


def candidates(rows):
    return [row.candidate for row in rows]


def test_a_rare_subject_outweighs_a_big_city(graph_of):
    network = graph_of("bob-cy", nodes=[PEOPLE], attribute=["city", "subject"])

    rows = network.suggest("ann", metric="adamic_adar")

    assert candidates(rows) == ["di", "bob", "cy", "ed"]
    assert (rows[0].node_name, rows[0].candidate_name) == ("Ann Lee", "Di Wu")
    (evidence,) = network.explain("ann", "di", metric="adamic_adar")
    assert (evidence.via, evidence.contribution) == ("subject=Latin", approx(1 / log(2)))


def test_the_fallback_tries_shared_attributes_before_popularity(graph_of):
    network = graph_of("bob-cy", nodes=[PEOPLE], attribute="subject")

    assert [(r.candidate, r.metric) for r in network.suggest("ann", metric="l3")] == [
        ("di", "shared_attributes")
    ]
    assert {row.metric for row in network.suggest("ed", metric="l3")} == {"popularity"}


@pytest.mark.parametrize("metric", ["resource_allocation", "jaccard", "preferential_attachment"])
def test_where_filters_before_the_top_is_cut(graph_of, metric):
    network = graph_of("ann-bob ann-ed bob-cy ed-cy bob-di", nodes=[PEOPLE])

    assert candidates(network.suggest("ann", metric=metric, top=1)) == ["cy"]
    assert candidates(network.suggest("ann", metric=metric, top=1, where=["city=Rome"])) == ["di"]
    assert len(network.suggest("ann", metric=metric, where={"city": ["Rome", "Oslo"]})) == 2


def test_where_sees_every_value_of_an_attribute(graph_of):
    skills = [{"id": "c", "skill": "law"}, {"id": "c", "skill": "tax"}, {"id": "d", "skill": "law"}]
    network = graph_of("a-b b-c b-d", nodes=[skills], attribute="skill")

    assert candidates(network.suggest("a", where={"skill": "tax"})) == ["c"]


def test_trust_shows_in_the_explanation_and_can_be_undone(graph_of):
    network = graph_of("a-bot a-b bot-c b-c")
    network.trust("bot", 0.2)

    assert [(one.via, one.contribution, one.note) for one in network.explain("a", "c")] == [
        ("b", 0.5, "2 links"),
        ("bot", 0.1, "2 links, trust 0.2"),
    ]
    network.trust("c", 0)
    assert network.explain("a", "c")[0].note == "2 links, × 0 trust in c"
    network.trust("c", 1)
    network.trust("bot", 1)
    assert network.score("a", "c") == 1


@pytest.mark.parametrize("metric", ["resource_allocation", "jaccard"])
def test_notify_names_exactly_those_with_the_node_in_their_top(graph_of, metric):
    network = graph_of(KARATE)
    everyone = network.suggest(all=True, metric=metric, top=3)

    for node in ("0", "9", "25"):
        told = network.notify(node, metric=metric, top=3)
        assert {(row.candidate, row.place, row.score) for row in told} == {
            (row.node, row.rank, row.score) for row in everyone if row.candidate == node
        }


@pytest.mark.parametrize("metric", ["resource_allocation", "common_neighbors"])
def test_notify_misses_nobody_where_it_first_ranks_without_the_hubs(graph_of, metric):
    graph = nx.powerlaw_cluster_graph(600, 3, 0.3, seed=1)
    graph.add_edges_from((599, other) for other in range(560))
    network = graph_of(graph)
    everyone = network.suggest(all=True, metric=metric, top=3)

    for node in ("1", "300"):
        told = {(row.candidate, row.place) for row in network.notify(node, metric=metric, top=3)}
        assert told == {(row.node, row.rank) for row in everyone if row.candidate == node} != set()


@pytest.mark.parametrize("direction", ["out", "shared-in", "shared-out"])
def test_notify_follows_direction(graph_of, direction):
    network = graph_of(nx.gnm_random_graph(20, 60, seed=1, directed=True))
    everyone = network.suggest(all=True, top=3, direction=direction, fallback=False)
    node = everyone[0].candidate

    told = network.notify(node, top=3, direction=direction)

    assert set(candidates(told)) == {row.node for row in everyone if row.candidate == node}


def test_notify_gives_a_node_with_no_links_the_fallback(graph_of):
    network = graph_of("a-b b-c new-a")
    network.unlink("new", "a")

    assert [(row.candidate, row.metric) for row in network.notify("new", top=1)] == [
        ("b", "popularity")
    ]


def test_mutual_ranks_by_the_ranks_that_the_two_give_each_other(graph_of):
    network = graph_of(KARATE)
    lists = {node: {} for node in KARATE}
    for row in network.suggest(all=True, top=100, fallback=False):
        lists[row.node][row.candidate] = round(row.score, 10)

    def rank(node, other):
        scores, own = list(lists[node].values()), lists[node][other]
        return sum(score > own for score in scores) + (scores.count(own) + 1) / 2

    for node in ("0", "11", "30"):
        mutual = {other: 2 / (rank(node, other) + rank(other, node)) for other in lists[node]}
        best = sorted(mutual, key=lambda other: (-round(mutual[other], 10), other))[:2]
        rows = network.suggest(node, mutual=True, top=2)
        assert [(row.candidate, approx(row.score)) for row in rows] == [
            (other, mutual[other]) for other in best
        ]


@pytest.mark.parametrize("count", [1, 7, 60, 10_000])
def test_best_gives_the_likeliest_pairs_once_each(graph_of, count):
    scored = nx.resource_allocation_index(KARATE)
    pairs = sorted((-round(score, 10), *sorted((a, b))) for a, b, score in scored if score)

    rows = graph_of(KARATE).suggest(all=True, best=count)

    assert [(row.node, row.candidate) for row in rows] == [pair[1:] for pair in pairs[:count]]
    assert [row.rank for row in rows] == list(range(1, len(rows) + 1))


def test_stored_suggestions_replace_the_old_ones_and_are_never_links(graph_of, cypher, name):
    network = graph_of(KARATE)
    before = network.suggest(all=True, top=2)

    network.suggest(all=True, top=5, store=True)
    assert network.suggest(all=True, top=2, store=True) == before

    stored = cypher(
        """MATCH (a)-[s:LINKPRED_SUGGESTS {network: $name}]->(b) WHERE s.time <= datetime()
        RETURN a.id, b.id, s.rank, s.score, s.metric ORDER BY a.id, s.rank""",
        name=name,
    )
    assert list(map(tuple, stored)) == [
        (row.node, row.candidate, row.rank, row.score, row.metric) for row in before
    ]
    assert network.info().links == KARATE.number_of_edges()


def test_preferential_attachment_looks_past_the_listed_best(graph_of):
    # The hub knows all but two of the 600 best-linked nodes.
    ring = [(f"n{one:03}", f"n{(one + 1) % 600:03}") for one in range(600)]
    network = graph_of(ring + [("hub", node) for node, _ in ring[:598]] + [("n599", "end")])

    rows = network.suggest("hub", metric="preferential_attachment")

    assert candidates(rows) == ["n599", "n598", "end"]


class TestTwoMode:
    @pytest.fixture
    def shop(self, graph_of):
        return graph_of(PURCHASES, two_mode=True, time=3)

    def test_customers_get_products_and_recent_purchases_count_for_more(self, shop):
        rows = shop.suggest("1")

        assert [(r.candidate, r.score, r.metric) for r in rows] == [
            ("jam", 1 / 8, "three_step_walk"),
            ("tea", 1 / 8, "three_step_walk"),
        ]
        jam, tea = shop.suggest("1", half_life=30)
        assert (jam.candidate, jam.score / tea.score) == ("jam", approx(8 * 9 / 16))

    def test_the_sides_keep_their_own_ids(self, shop):
        assert candidates(shop.suggest("1", side="target")) == ["2"]
        assert candidates(shop.suggest("tea")) == ["1"]
        assert shop.score("1", "1", metric="short_paths") == 1

    def test_the_same_side_gives_similar_nodes(self, shop):
        assert [(r.candidate, r.via) for r in shop.suggest("1", same_side=True)] == [
            ("2", ["milk"]),
            ("3", ["1"]),
        ]

    def test_explain_names_the_purchases_that_led_there(self, shop):
        assert [one.via for one in shop.explain("1", "tea")] == ["milk > 2"]

    def test_a_metric_that_cannot_apply_says_which_can(self, shop):
        with pytest.raises(lp.InputError, match=r"can be used:.*three_step_walk"):
            shop.suggest("1", metric="jaccard")
        with pytest.raises(lp.InputError, match=r"can be used:.*jaccard"):
            shop.suggest("1", metric="l3", same_side=True)

    def test_a_new_customer_gets_what_their_age_group_buys(self, graph_of):
        ages = [{"id": id, "age": age} for id, age in [("2", "old"), ("3", "young"), ("4", "old")]]
        network = graph_of(PURCHASES[2:], two_mode=True, nodes=[ages], attribute="age")

        assert candidates(network.suggest("4")) == ["milk", "tea"]


def test_complete_puts_those_who_met_all_the_members_first(graph_of):
    groups = [["a", "b", "whole"], *[["a", "often"], ["b", "often"]] * 20, ["a", "half"]]
    rows = [(f"g{number}", member) for number, group in enumerate(groups) for member in group]

    found = graph_of(rows, groups=True).complete("a", "b")

    assert [(row.candidate, row.metric) for row in found] == [
        ("whole", "together"),
        ("often", "closeness"),
        ("half", "closeness"),
    ]
    assert [row.score for row in found] == approx([1 + 1 / 2, 20 / 21, 1 - 2**-0.5])


def test_results_become_data_frames_and_safe_html(graph_of):
    rows = graph_of([("a", "b"), ("b", "<i>")]).suggest("a")

    assert list(rows.to_pandas()) == ["node", "candidate", "rank", "score", "metric", "via"]
    assert rows.to_polars()["candidate"].to_list() == ["<i>"]
    assert "<td>&lt;i&gt;</td>" in rows._repr_html_()
