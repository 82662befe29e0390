import random

import networkx as nx
import pytest

from linkpred_neo4j.auditing import find_faults
from linkpred_neo4j.reading import Tidy


def audit(links, *, names=None, features=(), directed=False, two_mode=False):
    """Audit (source, target) or (source, target, time) rows, and return the findings by node."""
    rows = [(str(a), str(b), time[0] if time else None) for a, b, *time in links]
    keys = {}
    for a, b, _ in rows:
        keys.setdefault((0, a), len(keys))
        keys.setdefault((int(two_mode), b), len(keys))
    with Tidy() as tidy:
        tidy.directed, tidy.two_mode = directed, two_mode
        tidy.clock = "plain" if any(time is not None for *_, time in rows) else None
        named = (names or {}).get
        tidy.add(
            "nodes", [(key, side, node, named(node), None) for (side, node), key in keys.items()]
        )
        tidy.add("events", [(keys[0, a], keys[two_mode, b], None, t, 1) for a, b, t in rows])
        tidy.add("features", [(keys[0, node], *feature) for node, *feature in features])
        return {finding.node: finding for finding in find_faults(tidy)}


def kinds(found):
    return {node: finding.kind for node, finding in found.items()}


@pytest.fixture
def chance():
    return random.Random(0)


@pytest.fixture
def towns():
    """Twenty communities of fifty, where neighbours tend to know each other."""
    return nx.planted_partition_graph(20, 50, 0.4, 0.002, seed=0)


def test_a_node_that_links_to_strangers_is_a_bot_and_a_popular_member_is_not(towns, chance):
    bot = [("bot", node) for node in chance.sample(range(1000), 100)]
    mayor = [("mayor", node) for node in range(150)]

    found = audit([*towns.edges, *bot, *mayor])

    assert kinds(found) == {"bot": "bot"}
    assert "Its 100 neighbours" in found["bot"].reason
    assert found["bot"].trust == 0


def test_being_followed_by_strangers_is_no_sign(towns, chance):
    strangers = chance.sample(range(1000), 200)
    links = [("bot", node) for node in strangers[:100]] + [(n, "star") for n in strangers[100:]]

    assert kinds(audit([*towns.edges, *links], directed=True)) == {"bot": "bot"}


def test_a_shopper_who_buys_blindly_is_a_bot(chance):
    appeal = [1 / rank for rank in range(1, 2001)]
    links = [(a, b) for a in range(400) for b in chance.choices(range(2000), appeal, k=50)]
    links += [("bot", item) for item in chance.sample(range(2000), 80)]

    assert kinds(audit(links, two_mode=True)) == {"bot": "bot"}


@pytest.mark.parametrize(
    "graph",
    [
        nx.gnm_random_graph(500, 10_000, seed=0),
        nx.gnp_random_graph(100, 0.9, seed=0),
        nx.complete_bipartite_graph(40, 60),
        nx.complete_graph(40),
        nx.star_graph(5000),
        nx.disjoint_union_all([nx.star_graph(100)] * 5),
        nx.empty_graph(),
    ],
    ids=["random", "dense", "two-sided", "clique", "star", "stars", "empty"],
)
def test_what_is_usual_in_a_network_is_no_fault(graph):
    assert audit(graph.edges) == {}


def test_links_made_in_bursts_give_a_bot_away_where_structure_cannot(chance):
    links = [(a, b, chance.uniform(0, 1e6)) for a, b in nx.gnm_random_graph(1000, 20_000, 0).edges]
    for step, node in enumerate(chance.sample(range(400), 80)):
        links.append(("bot", node, (6e5 if step < 40 else 9e5) + step))
    authors = nx.complete_graph([f"author {number}" for number in range(40)])

    found = audit(links + [(a, b, 8e5) for a, b in authors.edges])

    assert kinds(found) == {"bot": "bot"}
    assert "80 of its 80 links in bursts" in found["bot"].reason


def test_a_hub_that_grows_steadily_has_no_bursts():
    links = [("hub", time, time) for time in range(30_000)]

    assert "bot" not in kinds(audit(links)).values()


def test_a_copy_is_reported_with_its_original_unless_they_are_linked(towns):
    links = [*towns.edges, *(("copy", node) for node in list(towns[7])[2:])]

    found = audit(links)

    assert kinds(found) == {"copy": "duplicate"}
    assert found["copy"].other == "7"
    assert audit([*links, ("copy", 7)]) == {}


def test_one_unusual_group_does_not_make_bots_of_the_rest():
    graph = nx.disjoint_union(nx.gnm_random_graph(400, 8000, seed=0), nx.complete_graph(60))

    assert audit(graph.edges) == {}


def test_a_few_shared_neighbours_make_no_copy(towns):
    assert audit([*towns.edges, *((twin, node) for twin in "ab" for node in range(5))]) == {}


@pytest.mark.parametrize(
    ("usual", "variant", "same"),
    [
        ("José Núñez", "jose  NUNEZ", True),
        ("New York", "NewYork", True),
        ("Straße", "STRASSE", True),
        ("1 23", "12 3", False),
        ("かき", "かぎ", False),
        ("C", "C#", False),
    ],
)
def test_names_match_but_for_case_accents_and_spacing(usual, variant, same):
    found = audit([(variant, "x"), (usual, "y"), (usual, "z")])

    assert {node: each.other for node, each in found.items()} == ({variant: usual} if same else {})


def test_namesakes_are_duplicates_only_in_the_same_company():
    links = [("a", "x"), ("a", "y"), ("b", "x"), ("c", "z")]

    assert kinds(audit(links, names=dict.fromkeys("abc", "Ann Lee"))) == {"b": "duplicate"}


def test_names_on_different_sides_never_match():
    assert audit([("paris", "Paris")], two_mode=True) == {}


def test_the_rarer_spelling_of_an_attribute_value_is_the_duplicate():
    cities = [("a", "city", "new york"), ("b", "city", "New York"), ("c", "city", "New York")]

    [found] = audit(["ab", "bc"], features=[*cities, ("a", "team", "NEW YORK")]).values()

    assert (found.key, found.node, found.other) == (None, "city=new york", "city=New York")


@pytest.mark.parametrize("mistyped", [[], [("a", "b", 1e9)], [("a", "b", -1e9)]])
def test_a_node_silent_for_most_of_the_history_is_inactive(mistyped):
    links = [("a", "b", time) for time in range(1000)]
    links += [("gone", "a", 100), ("recent", "a", 700), ("undated", "a", 100), ("undated", "b")]

    assert kinds(audit(links + mistyped)) == {"gone": "inactive"}


def test_nobody_is_inactive_when_all_happened_at_once():
    assert audit([("a", "b", 5), ("b", "c", 5)]) == {}
