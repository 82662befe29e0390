"""What holds for every file in cypher/metrics, and that a new file is all that a metric needs."""

import shutil
from itertools import permutations

import networkx as nx
import pytest
from pytest import approx

import linkpred_neo4j as lp
from linkpred_neo4j import templates
from linkpred_neo4j.scoring import metrics as registry

# Models need training first, and are held to the same contract by their own tests.
UNTRAINED = [name for name, one in registry.metrics().items() if one.family != "model"]
FAMILIES = nx.florentine_families_graph()
FAMILIES.add_node("Pucci")


@pytest.fixture(scope="module")
def florence(db, name):
    return db.load(FAMILIES, name, replace=True)


def keeps_the_contract(network, graph, metric, cypher):
    everyone = network.suggest(all=True, metric=metric, top=100, fallback=False)
    scored = network.score(pairs=list(permutations(graph, 2)), metric=metric)
    score = {(row.source, row.target): row.score for row in scored}

    assert {(row.node, row.candidate): row.score for row in everyone} == approx(
        {pair: value for pair, value in score.items() if value > 0 and not graph.has_edge(*pair)}
    )
    rows = [row for row in everyone if row.node == "Medici"]
    assert [row.rank for row in rows] == list(range(1, len(rows) + 1))
    assert [row.score for row in rows] == sorted((row.score for row in rows), reverse=True)
    assert network.suggest("Medici", metric=metric, top=2) == rows[:2]
    for row in rows:
        shared = set(nx.common_neighbors(graph, "Medici", row.candidate))
        assert set(row.via) <= shared
        assert len(row.via) == min(3, len(shared))

    parts = [
        one.contribution for one in network.explain("Medici", rows[0].candidate, metric=metric)
    ]
    degrees = registry.metrics()[metric].family == "degrees"
    assert (parts[0] * parts[1] if degrees else sum(parts)) == approx(rows[0].score)

    query = network.query(metric, "Medici", top=100)
    assert ":param {node: 'Medici', top: 100" in query.splitlines()[0]
    printed = cypher(str(query), **query.parameters)
    assert [(r["candidate"], r["rank"], approx(r["score"]), r["via"]) for r in printed] == [
        (row.candidate, row.rank, row.score, row.via) for row in rows
    ]


@pytest.mark.parametrize("metric", UNTRAINED)
def test_suggest_score_explain_and_query_agree(florence, cypher, metric):
    keeps_the_contract(florence, FAMILIES, metric, cypher)


@pytest.mark.parametrize("metric", UNTRAINED)
def test_a_node_with_no_links_gets_the_labelled_fallback(florence, metric):
    rows = florence.suggest("Pucci", metric=metric, top=2)

    assert [(row.candidate, row.score, row.metric) for row in rows] == [
        ("Medici", 6, "popularity"),
        ("Guadagni", 4, "popularity"),
    ]
    assert florence.suggest("Pucci", metric=metric, fallback=False) == []


def test_every_metric_describes_itself():
    for one in lp.metrics():
        assert one.formula and one.summary and one.use and one.source, one.metric


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda net: net.suggest("medic"), "no node 'medic'. The closest ids are: 'Medici'"),
        (lambda net: net.suggest("Medici", "Nobody"), "no node 'Nobody'"),
        (lambda net: net.score("Medici", "Strozi"), "closest ids are: 'Strozzi'"),
        (lambda net: net.score("Medici", "Medici"), "with itself"),
        (lambda net: net.explain("Medici", "Medici"), "with itself"),
        (lambda net: net.suggest("Medici", metric="magic"), "Choose from: adamic_adar, common"),
        (lambda net: net.suggest("Medici", top=0), "--top must be"),
        (lambda net: net.suggest("Medici", top=10**9), "--top must be"),
        (lambda net: net.suggest("Medici", max_length=21), "--max-length must be"),
        (lambda net: net.suggest("Medici", beta=float("nan")), "--beta must be"),
        (lambda net: net.suggest("Medici", half_life="3d"), "need times"),
        (lambda net: net.suggest("Medici", direction="out"), "needs a directed network"),
        (lambda net: net.suggest("Medici", type_weight=["FOE=2"]), "no link type 'FOE'"),
        (lambda net: net.suggest("Medici", where=["city=Pisa"]), "no node property 'city'"),
        (lambda net: net.suggest("Medici", where=["city"]), "must look like"),
        (lambda net: net.suggest("Medici", metric="shortest_path", weighted=True), "counts links"),
        (lambda net: net.suggest("Medici", all=True), "not both"),
        (lambda net: net.suggest(), "Name the nodes"),
    ],
)
def test_a_bad_question_is_told_what_to_do(florence, call, message):
    with pytest.raises(lp.InputError, match=message):
        call(florence)


@pytest.fixture
def metric_folder(tmp_path, monkeypatch):
    """A copy of the cypher folder to add to."""
    folder = shutil.copytree(templates.FOLDER, tmp_path / "cypher")
    caches = registry.metrics, templates._environment
    monkeypatch.setattr(templates, "FOLDER", folder)
    monkeypatch.setattr(registry, "FOLDER", folder)
    for cache in caches:
        cache.cache_clear()
    yield folder / "metrics"
    for cache in caches:
        cache.cache_clear()


def test_the_metric_in_the_contributors_guide_is_one_file(florence, cypher, metric_folder, request):
    guide = (request.config.rootpath / "docs/contributing.md").read_text("utf-8")
    text = guide.split("```cypher\n")[1].split("```")[0]
    (metric_folder / "square_root.cypher").write_text(text, "utf-8")

    assert "square_root" in [one.metric for one in lp.metrics()]
    # Albizzi and Tornabuoni have three links each.
    assert florence.score("Medici", "Guadagni", metric="square_root") == approx(2 / 3**0.5)
    keeps_the_contract(florence, FAMILIES, "square_root", cypher)
    (judged,) = florence.evaluate(metric="square_root", hide=0.2, repeats=1)
    assert judged.metric == "square_root"
