"""`evaluate`, from cases small enough to work out by hand to the command line."""

import json
import math
import os
import random
from dataclasses import replace
from functools import partial

import networkx as nx
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import linkpred_neo4j as lp
from linkpred_neo4j.learning import effort

CN = "common_neighbors"
KARATE = [(str(a), str(b)) for a, b in nx.karate_club_graph().edges]


def figures(rows):
    return [replace(row, ms_per_node=0) for row in rows]


def test_held_out_links_are_never_negatives(graph_of):
    (row,) = graph_of("a-b b-c c-d").evaluate(CN, holdout=[("a", "c"), ("b", "d")])

    assert (row.auc, row.average_precision, row.recall, row.ndcg) == (1, 1, 1, 1)
    assert (row.precision, row.auc_spread) == (pytest.approx(0.1), None)


@pytest.mark.parametrize("links", ["h-a h-b h-c h-d", "d-c h-d c-h b-h h-a"])
def test_ties_are_averaged_whether_or_not_the_held_out_link_is_loaded(graph_of, links):
    (row,) = graph_of(links).evaluate(CN, holdout=[("c", "d")], top=1)

    assert (row.auc, row.average_precision) == pytest.approx((0.5, 1 / 6))
    assert (row.precision, row.recall, row.ndcg, row.lift) == pytest.approx([1 / 3] * 3 + [1])


def test_a_link_that_scores_nothing_is_never_counted_as_suggested(graph_of):
    rows = graph_of("a-b c-d").evaluate(CN, holdout=[("a", "c")])

    assert (rows[0].auc, rows[0].recall) == (0.5, 0)
    assert rows.caption.startswith("No metric put a hidden link in a top 10.")


def test_a_network_with_no_non_links_has_no_auc(graph_of):
    (row,) = graph_of("a-b b-c a-c").evaluate(CN, repeats=1)

    assert (row.auc, row.average_precision, row.recall) == (None, None, 1)


def test_the_auc_equals_that_of_networkx_and_scikit_learn(graph_of):
    held = random.Random(0).sample(KARATE, 8)
    non_links = list(nx.non_edges(nx.Graph(KARATE)))
    seen = nx.Graph(KARATE)
    seen.remove_edges_from(held)
    scores = [round(one, 9) for *_, one in nx.resource_allocation_index(seen, held + non_links)]

    (row,) = graph_of(KARATE).evaluate("resource_allocation", holdout=held)

    assert row.auc == pytest.approx(roc_auc_score([1] * 8 + [0] * len(non_links), scores))


def test_the_seed_alone_decides_the_figures_and_the_network_is_left_as_it_was(graph_of):
    network = graph_of(KARATE)
    before = network.info(), network.suggest("0")
    first, other = (figures(network.evaluate(CN, repeats=2, seed=seed)) for seed in (0, 1))
    assert (network.info(), network.suggest("0")) == before

    shuffled = graph_of([(b, a) for a, b in random.Random(0).sample(KARATE, len(KARATE))])

    assert figures(shuffled.evaluate(CN, repeats=2)) == first != other
    assert first[0].auc_spread > 0


@pytest.mark.slow
def test_no_metric_beats_guessing_on_a_random_graph(graph_of, caplog):
    network = graph_of(list(nx.gnm_random_graph(250, 1500, seed=0).edges))

    rows = network.evaluate(hide=0.3, repeats=1, sample=400, max_length=3)

    assert len(rows) == 12
    assert [row.auc for row in rows] == pytest.approx([0.5] * 12, abs=0.07)
    assert "400 random hidden links against 400 random non-links" in caplog.text
    assert f"Best for this network: {rows[0].metric}" in rows.caption


def test_metrics_that_would_be_slow_are_left_out_by_name(graph_of, monkeypatch, caplog):
    monkeypatch.setattr(effort, "plan", partial(effort.plan, budget=1))

    rows = graph_of(KARATE).evaluate()

    assert [row.metric for row in rows] == ["resource_allocation"]
    assert "katz" in caplog.text


def test_a_time_split_looks_for_new_pairs_of_known_nodes(graph_of, caplog):
    events = [("a", "b", 1), ("b", "c", 2), ("c", "d", 3), ("a", "b", 6), ("a", "c", 7)]
    events += [("d", "new", 8), ("new", "newer", 9)]
    network = graph_of(pd.DataFrame(events, columns=["source", "target", "time"]))

    (row,) = network.evaluate(CN, after=3, top=1)

    # a-c ties with b-d and beats a-d.
    assert (row.auc, row.precision) == (0.75, 1)
    assert "Hiding 1 link and keeping 3. Left out 2 nodes" in caplog.text
    with pytest.raises(lp.InputError, match="the times run from 1 to 9"):
        network.evaluate(CN, after=9)


def test_with_a_direction_a_link_is_looked_for_from_its_source_only(graph_of):
    network = graph_of("a-b b-c c-d", directed=True)

    forward, back = (
        network.evaluate(CN, holdout=[pair], direction="out")[0].recall
        for pair in (("a", "c"), ("c", "a"))
    )

    assert (forward, back) == (1, 0)


def test_a_two_mode_network_is_judged_across_its_sides(graph_of):
    network = graph_of("1-1 2-1 2-2 3-3 1-2", two_mode=True)

    (row,) = network.evaluate("three_step_walk", holdout=[("1", "2")], top=1)

    # User 1 could be offered items 2 and 3, so a guess would be right half the time.
    assert (row.auc, row.precision, row.lift) == (1, 1, 2)
    with pytest.raises(lp.InputError, match="counts shared neighbours"):
        network.evaluate(CN)


@pytest.mark.parametrize(
    "text",
    [
        "source,target,set\na,c,test_pos\nb,d,test_neg\n",
        "source,target,label\na,c,1\nb,d,0\n",
        "a c 1\nb d 0\n",
    ],
)
def test_a_column_may_mark_the_non_links_of_a_holdout(graph_of, tmp_path, text):
    (tmp_path / "test.csv").write_text(text)

    (row,) = graph_of("a-b b-c c-d").evaluate(CN, holdout=tmp_path / "test.csv")

    assert row.auc == 0.5


def test_unusable_pairs_of_a_holdout_are_counted(graph_of, caplog):
    holdout, negatives = [("a", "c"), ("a", "nobody")], [("a", "d"), ("b", "a"), ("c", "a")]

    (row,) = graph_of("a-b b-c c-d").evaluate(CN, holdout=holdout, negatives=negatives)

    assert row.auc == 1
    assert "Left out 1 held-out link" in caplog.text
    assert "Left out 2 given non-links" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hide": 1}, "between 0 and 1"),
        ({"hide": math.nan}, "between 0 and 1"),
        ({"hide": 0.2, "holdout": [("a", "c")]}, "Give one"),
        ({"negatives": [("a", "c")]}, "goes with --holdout"),
        ({"after": 3}, "needs times"),
        ({"repeats": 0}, "--repeats"),
        ({"seed": -1}, "--seed"),
        ({"plot": "figure.doc"}, "figure.doc"),
        ({"holdout": [("x", "y")]}, "No held-out link joins"),
        ({"holdout": [("a", "b"), ("b", "c")]}, "0 to go by"),
        ({"holdout": pd.DataFrame({"source": ["a"], "target": "c", "set": "train"})}, "'train'"),
    ],
)
def test_a_split_that_makes_no_sense_is_refused(graph_of, options, message):
    with pytest.raises(lp.InputError, match=message):
        graph_of("a-b b-c").evaluate(CN, **options)


@pytest.mark.slow
def test_an_attached_graph_is_copied_to_the_local_server(db, cypher, graph_of, monkeypatch, caplog):
    if os.environ.get("LINKPRED_TEST_HOME"):
        monkeypatch.setenv("LINKPRED_HOME", os.environ["LINKPRED_TEST_HOME"])
    expected = figures(graph_of(KARATE).evaluate(CN, repeats=1))
    cypher(
        """
        UNWIND $links AS link
        MERGE (a:Karateka {number: toInteger(link[0])})
        MERGE (b:Karateka {number: toInteger(link[1])})
        CREATE (a)-[:SPARS]->(b), (b)-[:SPARS]->(a)
        """,
        links=[list(link) for link in KARATE],
    )
    try:
        attached = db.attach("Karateka", key="number")
        assert figures(attached.evaluate(CN, repeats=1, type_weight=["SPARS=1"])) == expected
        assert "copy on the local server" in caplog.text
        attached.drop()
    finally:
        cypher("MATCH (node:Karateka) DETACH DELETE node")


def test_the_command_prints_one_table_and_ends_with_the_best(graph_of, cli, tmp_path):
    words = ["evaluate", "-n", graph_of(KARATE).name, "-m", CN, "-m", "preferential_attachment"]

    table = cli(*words, "--repeats", 2, "--plot", tmp_path / "metrics.svg").stdout.splitlines()
    rows = json.loads(cli(*words, "--repeats", 2, "--format", "json").stdout)

    assert max(map(len, table[:4])) <= 100
    assert table[2].split()[1].startswith(f"{rows[0]['auc']:.3f}±")
    assert f"network: {max(rows, key=lambda row: row['ndcg'])['metric']}" in table[-1]
    assert (tmp_path / "metrics.svg").exists()
