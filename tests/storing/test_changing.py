"""Links that come and go: by `link`, `unlink` and `--append`, and by hand."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import linkpred_neo4j as lp
from linkpred_neo4j.storing import appending, survey
from tests.storing.stored import check_facts, events, everything, pairs, suggested

COLUMNS = {"type": 3, "time": 4, "weight": 5}


@pytest.fixture
def append(db, name):
    return lambda rows, **options: db.load(rows, name, append=True, **options).report


def test_the_next_answer_shows_a_link_and_an_unlink(graph_of, caplog):
    network = graph_of("a-b b-c")
    assert suggested(network, "a") == {"c": 1 / 2}

    assert network.link("b", "d") and not network.link("d", "b")
    assert "Created the new node 'd'" in caplog.text
    assert suggested(network, "a") == pytest.approx({"c": 1 / 3, "d": 1 / 3})

    network.unlink("c", "b")
    assert suggested(network, "a") == {"d": 1 / 2}
    assert (network.info().nodes, network.info().links) == (4, 2)
    with pytest.raises(lp.NotFoundError, match="no link between 'c' and 'b'"):
        network.unlink("c", "b")


@pytest.mark.parametrize(
    ("ends", "options", "message"),
    [
        (("a", " a "), {}, "itself"),
        (("a", ""), {}, "1 to 1,000 characters"),
        (("a", "new"), {"weight": float("inf")}, "finite"),
        (("a", "new"), {"time": "2024-01-01"}, "has no times"),
        (("a", "new"), {"type": " "}, "cannot be the type"),
    ],
)
def test_a_bad_link_changes_nothing(graph_of, ends, options, message):
    network = graph_of("a-b")

    with pytest.raises(lp.InputError, match=message):
        network.link(*ends, **options)

    assert (network.info().nodes, network.info().links) == (2, 1)


def test_an_append_keeps_the_larger_count_of_each_event(graph_of, append):
    network = graph_of([("a", "b")] * 2 + [("b", "c")])
    rows = [("b", "a")] + [("c", "b")] * 3 + [("c", "d")]

    first, second = append(rows), append(rows)

    assert (first.nodes, first.links, second.nodes, second.links) == (1, 1, 0, 0)
    assert {event[:2]: n for event, n in events(network).items()} == {
        ("a", "b"): 2,
        ("b", "c"): 3,
        ("c", "d"): 1,
    }


@pytest.mark.parametrize(
    ("stored", "incoming", "advice"),
    [
        ({"time": 3}, {}, "Name their times with --time"),
        ({}, {"time": 3}, "--time none"),
        ({}, {"directed": True}, "--undirected"),
        ({}, {"two_mode": True}, "a network of their own"),
    ],
)
def test_an_append_of_another_kind_is_refused(graph_of, append, stored, incoming, advice):
    network = graph_of([("a", "b", 5)], **stored)

    with pytest.raises(lp.InputError, match=advice):
        append([("b", "c", 6)], **incoming)

    assert pairs(network) == {"a-b"}


def test_appended_members_join_their_whole_group(graph_of, append):
    rows = [("g", "a", 5), ("g", "b", 5), ("g", "c", 7), ("h", "c", 9), ("h", "d", 9)]
    whole = everything(graph_of(rows, groups=True, time=3))
    network = graph_of(rows[:2], groups=True, time=3)

    for _ in range(2):
        append(rows[2:], time=3)
        assert everything(network) == whole
    check_facts(network)


def test_appended_nodes_bring_their_attributes_and_give_up_old_values(graph_of, append):
    def cities(**homes):
        return pd.DataFrame({"id": list(homes), "city": list(homes.values())})

    network = graph_of("a-b c-d", nodes=cities(a="Oslo", c="Oslo"), attribute="city")

    append([("e", "d")], nodes=cities(c="Rome", e="Oslo"))

    assert suggested(network, "a") == {"e": 1 / 2}
    assert everything(network)["nodes"][0, "c", None] == {"city": "Rome"}
    check_facts(network)


def test_dismissals_and_trust_outlive_appends_and_replacements(db, graph_of, append, name):
    network = graph_of("a-b b-c b-d")
    network.dismiss("c", "a")
    network.trust("b", 0.5)

    append([("b", "e")])
    assert suggested(network, "a") == {"d": 0.5 / 4, "e": 0.5 / 4}

    db.load([("a", "b"), ("b", "c"), ("b", "f"), ("b", "g")], name, replace=True)
    assert suggested(network, "a") == {"f": 0.5 / 4, "g": 0.5 / 4}

    db.load([("a", "z")], name, replace=True)
    append([("a", "b"), ("b", "c"), ("b", "h"), ("b", "i")])
    assert suggested(network, "a") == {"h": 0.5 / 4, "i": 0.5 / 4}


def test_a_stored_suggestion_goes_once_it_is_linked_or_dismissed(graph_of, append, cypher, name):
    def stored():
        query = "MATCH ()-[:LINKPRED_SUGGESTS {network: $name}]->(other) RETURN other.id"
        return {row[0] for row in cypher(query, name=name)}

    network = graph_of("a-b b-c b-d b-e b-f")
    network.suggest("a", store=True)

    network.link("a", "c")
    append([("d", "a")])
    network.dismiss("e", "a")
    assert stored() == {"f"}

    graph_of("a-b")
    assert not stored()


def test_writers_together_make_no_duplicate(graph_of, append, cypher, name, monkeypatch):
    monkeypatch.setattr(appending, "BATCH", 8)
    network = graph_of("n0-n1")
    ring = [(f"n{n}", f"n{(n + 1) % 20}") for n in range(20)]

    with ThreadPoolExecutor(6) as pool:
        appends = [pool.submit(append, rows) for rows in (ring, [pair[::-1] for pair in ring])]
        links = [pool.submit(network.link, *ends) for ends in [("x", "y"), ("y", "x")] * 2]

    assert sum(one.result().links for one in appends) == 19
    assert sum(one.result() for one in links) == 1
    assert cypher(f"RETURN COUNT {{ (:Linkpred_{name})-->() }}")[0][0] == 21
    assert network.info().nodes == 22 and not network.info().unfinished_appends
    check_facts(network)


def test_answers_follow_edits_by_hand(graph_of, cypher, name):
    network = graph_of("a-b b-c")
    assert suggested(network, "a") == {"c": 1 / 2}

    # A second relationship, a loop, a new node, one with no id and one from elsewhere.
    cypher(f"""
        MATCH (a:Linkpred_{name} {{id: 'a'}})--(b)
        CREATE (b)-[:LINK]->(a), (b)-[:LINK]->(b), (b)-[:LINK]->(:Linkpred_{name} {{id: 'd'}}),
          (b)-[:LINK]->(:Linkpred_{name}), (b)-[:LINK]->(:Outsider {{id: 'z'}})
    """)

    assert suggested(network, "a") == {"c": 1 / 4, "d": 1 / 4}
    assert (network.info().nodes, network.info().links) == (5, 4)
    assert suggested(network, "a") == {"c": 1 / 4, "d": 1 / 4}
    assert not network.link("d", "b")
    network.unlink("a", "b")
    assert pairs(network) == {"b-c", "b-d"}
    check_facts(network)

    network = graph_of("a-b")
    assert network.info().nodes == 2
    check_facts(network)
    assert len(cypher("MATCH (kept:Outsider) DELETE kept RETURN 1")) == 1


def test_a_one_way_link_counts_after_a_scan_found_only_mutual_ones(graph_of, cypher, name):
    network = graph_of("a-b b-c c-b", directed=True)
    cypher(f"MATCH (a:Linkpred_{name} {{id: 'a'}})-->(b) CREATE (b)-[:LINK]->(a)")
    assert network.info().links == 4

    network.link("d", "b")

    assert set(suggested(network, "a")) == {"c", "d"}


@pytest.mark.parametrize("kind", [{}, {"directed": True}, {"two_mode": True}], ids=str)
def test_any_run_of_changes_keeps_the_events_and_facts_right(graph_of, append, kind, monkeypatch):
    monkeypatch.setattr(survey, "BEST", 4)
    monkeypatch.setattr(appending, "BATCH", 12)
    chance = random.Random(str(kind))

    def event():
        ends = chance.sample("abcdefgh", 2)
        ends = ends if kind else sorted(ends)
        return (*ends, chance.choice("XY"), chance.choice([1, 2, chance.randrange(99)]), 2.0)

    def some(most):
        return [event() for _ in range(chance.randint(1, most))] * chance.randint(1, 2)

    expected = Counter(some(20) + [("a", "b", type, 1, 2.0) for type in "XY"])
    network = graph_of(list(expected.elements()), **COLUMNS, **kind)
    for _ in range(14):
        action = chance.choice(["append", "link", "unlink", "unlink"])
        if action == "append":
            append(rows := some(12), **COLUMNS)
            expected |= Counter(rows)
        elif action == "link":
            source, target, type, time, weight = new = event()
            assert network.link(source, target, type=type, time=time, weight=weight) == (
                new not in expected
            )
            expected |= Counter([new])
        elif expected:
            gone = chance.choice(sorted(expected))[: chance.choice([2, 3])]
            network.unlink(*gone[:2], type=gone[2] if gone[2:] else None)
            expected = Counter({e: n for e, n in expected.items() if e[: len(gone)] != gone})
        check_facts(network)
    assert events(network) == expected
