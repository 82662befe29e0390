"""The learned metrics: Cypher's features and trees, and how the commands agree on them."""

import math
import random
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas
import pytest

import linkpred_neo4j as lp
from linkpred_neo4j.learning.trees import fit_trees, flatten
from linkpred_neo4j.scoring.features import LEARNED, Recipe
from linkpred_neo4j.scoring.options import PLAIN, Options
from linkpred_neo4j.scoring.questions import Question, trained_options

GRAPH = nx.relabel_nodes(nx.powerlaw_cluster_graph(260, 3, 0.5, seed=1), str)
GRAPH.add_edge("far", "away")
NODES = ["0", "17", "255"]


def features_of(net, recipe, source, targets, options=PLAIN):
    """Give the rows that training would see."""
    question = Question("features", recipe.metric, options, recipe=recipe)
    ((_, ids, rows),) = net._scorer.ask(question, jobs=[[source, list(targets)]], top=1).rows
    return {
        id: dict(zip(recipe.words, row, strict=True)) for id, row in zip(ids, rows, strict=True)
    }


def store_noise(net, recipe, rows, options=PLAIN):
    """Store trees that are fitted to random labels, and so split on every kind of value."""
    table = np.array([list(row.values()) for row in rows], np.float32)
    trees = fit_trees("learned", table, np.random.default_rng(0).random(len(table)) < 0.4, 0)
    summary = {"sides": [0, 0], "made": "", "wins": True}
    summary["options"] = trained_options(net._shelf.net, options)
    net._shelf.save_model(net._shelf.net, recipe.metric, flatten(trees), summary | recipe.summary())
    return trees


@pytest.fixture(scope="module")
def net(db, name):
    nodes = pandas.DataFrame({"id": list(GRAPH), "team": [id[-1] for id in GRAPH]})
    return db.load(list(GRAPH.edges), name, nodes=nodes, replace=True)


@pytest.fixture(scope="module", params=LEARNED)
def model(request, net):
    recipe = Recipe.choose(request.param, net._shelf.net, PLAIN, None)
    rows = {
        (source, target): row
        for source in NODES
        for target, row in features_of(net, recipe, source, nx.non_neighbors(GRAPH, source)).items()
    }
    trees = store_noise(net, recipe, [rows[pair] for pair in sorted(rows)])
    return SimpleNamespace(metric=request.param, rows=rows, trees=trees)


def test_cypher_gives_the_librarys_own_predictions(net, model):
    table = np.array([list(row.values()) for row in model.rows.values()], np.float32)

    scores = [row.score for row in net.score(pairs=list(model.rows), metric=model.metric)]

    assert len(set(scores)) > 100
    assert scores == pytest.approx(model.trees.predict_proba(table)[:, 1], rel=1e-12)


def test_features_follow_their_definitions(model):
    # Few enough nodes lie two links from this one for a ranking to go through them all.
    source = "255"
    assert len(nx.single_source_shortest_path(GRAPH, source, 2)) < 100
    for target in nx.non_neighbors(GRAPH, source):
        row, pair = model.rows[source, target], [(source, target)]
        walks = [(a, b) for a in GRAPH[source] for b in nx.common_neighbors(GRAPH, a, target)]
        expected = {
            "resource_allocation": next(nx.resource_allocation_index(GRAPH, pair))[2],
            "adamic_adar": next(nx.adamic_adar_index(GRAPH, pair))[2],
            "jaccard": next(nx.jaccard_coefficient(GRAPH, pair))[2],
            "preferential_attachment": GRAPH.degree[source] * GRAPH.degree[target],
            "three_hop_paths": len(walks),
            "l3": sum(1 / math.sqrt(GRAPH.degree[a] * GRAPH.degree[b]) for a, b in walks),
        }
        if model.metric == "learned_pairs":
            joined = nx.has_path(GRAPH, source, target)
            expected["shortest_path"] = (
                1 / nx.shortest_path_length(GRAPH, *pair[0]) if joined else 0
            )
        assert {key: row[key] for key in expected} == pytest.approx(expected)


def test_suggest_score_and_explain_agree_in_and_out_of_the_shortlist(net, model):
    everyone = net.suggest("0", metric=model.metric, top=1000, exact=True)
    scores = {row.candidate: row.score for row in everyone}
    shortlisted = net.suggest("0", metric=model.metric, top=60)

    assert set(scores) == set(nx.non_neighbors(GRAPH, "0"))
    assert [row.score for row in shortlisted] == [scores[row.candidate] for row in shortlisted]
    for target in (shortlisted[0].candidate, "far"):
        evidence = net.explain("0", target, metric=model.metric)
        assert net.score("0", target, metric=model.metric) == pytest.approx(scores[target])
        assert sum(row.contribution for row in evidence) == pytest.approx(scores[target])
    assert "links of far: 1" in [row.note for row in evidence]


def test_a_filter_comes_before_the_shortlist_and_changes_no_score(net, model):
    found = net.suggest("0", metric=model.metric, where={"team": "7"}, top=100)
    scored = net.score(pairs=[("0", row.candidate) for row in found], metric=model.metric)

    near = nx.single_source_shortest_path_length(GRAPH, "0", 2)
    assert {id for id in near if near[id] == 2 and id[-1] == "7"} <= {r.candidate for r in found}
    assert all(row.candidate[-1] == "7" for row in found)
    assert [row.score for row in found] == pytest.approx([row.score for row in scored])


def test_the_printed_query_gives_the_suggestions(net, model, cypher):
    query = net.query(model.metric, "17")

    rows = cypher(query.cypher, **query.parameters)

    expected = net.suggest("17", metric=model.metric)
    assert [row["candidate"] for row in rows] == [row.candidate for row in expected]
    assert [row["score"] for row in rows] == pytest.approx([row.score for row in expected])


def test_a_pair_scores_the_same_either_way_round(net, model):
    there, back = net.score(pairs=[("17", "255"), ("255", "17")], metric=model.metric)

    assert (there.score == back.score) == (model.metric == "learned_pairs")


def test_a_model_with_unknown_features_is_refused_and_is_not_the_default(net, model):
    shelf = net._shelf
    arrays, summary = shelf.model(model.metric), shelf.net.models[model.metric]
    newer = {**summary, "features": [*summary["features"], "from_a_later_release"]}
    shelf.save_model(shelf.net, model.metric, arrays, newer)
    try:
        with pytest.raises(lp.InputError, match="does not work out: train it again"):
            net.suggest("0", metric=model.metric)
        assert net.info().default_metric != model.metric
    finally:
        shelf.save_model(shelf.net, model.metric, arrays, summary)


@pytest.mark.parametrize("metric", LEARNED)
def test_an_attached_graph_has_the_features_of_its_past_when_loaded(db, cypher, name, metric):
    """Training sees a tidy copy, so repeats, loops, strangers and the future must not show."""
    chance = random.Random(0)
    events = [
        [*map(str, chance.sample(range(25), 2)), chance.randint(1, 5), time] for time in range(150)
    ]
    table = pandas.DataFrame(events[:121], columns=["source", "target", "weight", "time"])
    loaded = db.load(table, f"{name}past", weight="weight", time="time", replace=True)
    cypher(
        f"UNWIND $events AS event MERGE (a:{name} {{id: event[0]}})"
        f" MERGE (b:{name} {{id: event[1]}})"
        " CREATE (a)-[:MET {weight: event[2], time: event[3]}]->(b), (a)-[:MET {time: 0}]->(a),"
        f" (a)-[:MET {{time: 0}}]->(:{name}Stranger)",
        events=events,
    )
    attached = db.attach(
        network=f"{name}own", label=name, key="id", type="MET", weight="weight", time="time"
    )
    try:
        recipe = Recipe.choose(metric, loaded._shelf.net, PLAIN, span=120.0)
        others = [str(id) for id in range(1, 25)]
        expected = features_of(loaded, recipe, "0", others)
        found = features_of(attached, recipe, "0", others, Options(as_of=120))
    finally:
        loaded.drop()
        attached.drop()
        cypher(f"MATCH (node:{name}|{name}Stranger) DETACH DELETE node")

    assert any(row["y_activity_5"] and row["strong_two_hops"] for row in expected.values())
    assert found == {id: pytest.approx(row) for id, row in expected.items()}


def test_direction_and_attributes_are_features_of_their_own(db, name):
    nodes = pandas.DataFrame({"id": list("xyab"), "city": ["Oslo", "Oslo", "Oslo", "Rome"]})
    links = [("x", "a"), ("a", "y"), ("x", "b"), ("y", "b")]
    net = db.load(links, f"{name}ways", directed=True, nodes=nodes, attribute="city", replace=True)
    try:
        row = features_of(net, Recipe.choose("learned", net._shelf.net, PLAIN, None), "x", [])["y"]
    finally:
        net.drop()

    expected = {"common_neighbors": 2, "y_degree": 2, "x_out_degree": 2, "x_in_degree": 0}
    expected |= {"paths_out": 1, "shared_out": 1, "paths_back": 0, "shared_in": 0}
    expected |= {"shared_attributes": 1, "same_attribute_1": 1 / 3, "liked_attribute_1": 1 / 2}
    assert {key: row[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("metric", LEARNED)
def test_the_commands_agree_under_every_option_at_once(db, name, metric):
    events = [(a, b, 1 + time % 3, time) for time, (a, b) in enumerate(GRAPH.edges)]
    net = db.load(
        pandas.DataFrame(events, columns=["source", "target", "weight", "time"]),
        f"{name}ways",
        weight="weight",
        time="time",
        directed=True,
        nodes=pandas.DataFrame({"id": list(GRAPH), "team": [id[-1] for id in GRAPH]}),
        attribute="team",
        replace=True,
    )
    given = {"direction": "out", "max_degree": 30, "half_life": 200, "as_of": 700}
    try:
        net.trust("4", 0.5)
        options = Options.of(**given)
        recipe = Recipe.choose(metric, net._shelf.net, options, span=700.0)
        rows = features_of(net, recipe, "1", set(GRAPH) - {"1"}, options)
        store_noise(net, recipe, rows.values(), options)
        best = net.suggest("1", metric=metric, **given)[0]
        evidence = net.explain("1", best.candidate, metric=metric, **given)
    finally:
        net.drop()

    assert np.isfinite([list(row.values()) for row in rows.values()]).all()
    assert sum(row.contribution for row in evidence) == pytest.approx(best.score)
