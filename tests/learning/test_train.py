"""Training: what is stored, when it becomes the default, and that nothing hidden is seen."""

import json
import random

import networkx as nx
import numpy as np
import pandas
import pytest
from typer.testing import CliRunner

import linkpred_neo4j as lp
from linkpred_neo4j.cli import app
from linkpred_neo4j.learning import contest, examples
from linkpred_neo4j.learning.history import History
from linkpred_neo4j.learning.scratch import scratch_copy
from linkpred_neo4j.learning.training import fit
from linkpred_neo4j.scoring.options import PLAIN
from linkpred_neo4j.scoring.questions import default_metric


@pytest.fixture(autouse=True)
def less_work(monkeypatch):
    """Fewer rounds, and only the default metric as a rival: each new query must be planned."""

    def usual(scratch, future):
        return [default_metric(scratch.scorer.net, scratch.options, scratch.sides)], 60

    monkeypatch.setattr(examples, "MOST_ROUNDS", 3)
    monkeypatch.setattr(contest, "REPEATS", 1)
    monkeypatch.setattr(contest, "_rivals", usual)


def opposites():
    """Six blocks, in each of which two kinds of node link only to each other: no triangles."""
    chance = random.Random(0)
    return [
        (f"a{block}{a}", f"b{block}{b}")
        for block in range(6)
        for a in range(10)
        for b in range(10)
        if chance.random() < 0.6
    ]


def test_a_model_that_wins_is_the_default_until_the_options_differ(graph_of):
    net = graph_of(opposites())

    own, best = rows = net.train()

    assert (own.metric, best.metric) == ("learned", "resource_allocation")
    assert own.recall > 0.9 > 0.1 > best.recall
    assert rows.caption.endswith("It is now the default.")
    first = net.suggest("a00")[0]
    assert (first.metric, first.candidate[:2]) == ("learned", "b0")
    assert net.suggest("a00", max_degree=50)[0].metric == "resource_allocation"
    with pytest.raises(lp.InputError, match="other scoring options"):
        net.suggest("a00", metric="learned", max_degree=50)


def test_a_model_that_does_not_win_is_stored_but_is_not_the_default(graph_of):
    # In separate cliques, resource allocation makes no mistake.
    net = graph_of(list(nx.caveman_graph(8, 7).edges)[1:])

    rows = net.train()

    assert "The default is resource_allocation" in rows.caption
    assert net.suggest(0)[0].metric == "resource_allocation"
    assert net.suggest(0, metric="learned")[0].candidate == "1"


@pytest.mark.slow
def test_nothing_is_learned_from_a_random_graph(graph_of):
    net = graph_of(list(nx.gnm_random_graph(250, 750, seed=0).edges))

    own, _ = net.train("learned_pairs")

    assert own.auc == pytest.approx(0.5, abs=0.12)
    assert net.info().models[0].startswith("learned_pairs (trained 20")


def test_the_seed_decides_the_model(graph_of):
    with scratch_copy(graph_of(opposites())._shelf, PLAIN) as scratch:
        first, again, other = (fit(scratch, "learned", seed).arrays for seed in (1, 1, 2))

    assert first == again != other


@pytest.mark.slow
def test_a_shop_learns_what_is_in_fashion_and_answers_from_both_sides(graph_of):
    # Products come and go, and each is as popular as any other in the end.
    chance = random.Random(0)
    sales = [
        (f"buyer{chance.randrange(60)}", f"item{time // 25 + chance.randrange(12)}", time)
        for time in range(1200)
    ]
    table = pandas.DataFrame(sales, columns=["source", "target", "time"])
    net = graph_of(table, time="time", two_mode=True)

    own, best = net.train()

    assert own.ndcg > 2 * best.ndcg
    first = net.suggest("buyer0")[0]
    assert first.metric == "learned"
    assert int(first.candidate.removeprefix("item")) >= 45
    assert "buyer0" in [row.candidate for row in net.notify(first.candidate)]
    assert net.suggest(first.candidate)[0].metric == "three_step_walk"
    assert net.suggest("buyer0", mutual=True, top=3)[0].metric == "mutual learned"


@pytest.mark.slow
def test_an_attribute_that_matters_is_found_and_named(graph_of):
    random = np.random.default_rng(0)
    people = pandas.DataFrame({"id": range(120), "team": np.arange(120) // 8})
    people["colour"] = random.integers(15, size=120)
    links = list(nx.planted_partition_graph(15, 8, 0.4, 0.004, seed=0).edges)
    newcomer = pandas.DataFrame({"id": [120], "team": [3], "colour": [0]})
    net = graph_of(links, nodes=pandas.concat([people, newcomer]), attribute=["team", "colour"])

    net.train()

    best = net.suggest(120, metric="learned", top=5)
    assert {int(row.candidate) // 8 for row in best} == {3}
    notes = [row.note for row in net.explain(120, best[0].candidate, metric="learned")[:4]]
    assert "1 / how many have their shared team: 0.1111" in notes


def test_hierarchy_is_stored_under_the_real_ids(graph_of):
    net = graph_of([(f"n{a}", f"n{b}") for a, b in list(nx.barbell_graph(6, 0).edges)[1:]])

    net.train("hierarchy")

    assert net.suggest("n0", metric="hierarchy")[0].candidate == "n1"


@pytest.mark.parametrize(
    ("links", "metric", "message"),
    [
        ("a-b b-c", "learned", "too small to learn from: it has 2 linked"),
        (" ".join(f"a{n}-b{n}" for n in range(80)), "learned", "hidden links that it could"),
        ("a-b b-c", "jaccard", "jaccard needs no training"),
    ],
    ids=["few links", "nothing within reach", "no model"],
)
def test_what_cannot_be_learned_is_refused_and_nothing_is_stored(graph_of, links, metric, message):
    net = graph_of(links)

    with pytest.raises(lp.InputError, match=message):
        net.train(metric)

    assert net.info().models == []


def test_the_command_reports_and_serving_imports_no_learning_library(
    graph_of, cli, cli_environment
):
    net = graph_of(list(nx.complete_bipartite_graph(12, 12).edges)[1:])
    words = ["-n", net.name, "-m", "learned", "--format", "json"]

    trained = CliRunner(env=cli_environment).invoke(app, ["train", *words])
    served = cli("suggest", 0, *words, env={"PYTHONPROFILEIMPORTTIME": "1"})

    assert json.loads(trained.stdout)[0]["metric"] == "learned"
    assert json.loads(served.stdout)[0]["candidate"] == "12"
    assert "linkpred_neo4j.scoring" in served.stderr
    assert "sklearn" not in served.stderr


def test_on_a_small_network_every_single_metric_is_a_rival(graph_of, monkeypatch):
    monkeypatch.undo()
    with scratch_copy(graph_of(opposites())._shelf, PLAIN) as scratch:
        rivals, _ = contest._rivals(scratch, None)

    models = {"learned", "learned_pairs", "hierarchy"}
    assert set(rivals) == {row.metric for row in lp.metrics()} - models


@pytest.mark.parametrize(
    ("time_of", "used"),
    [(lambda n: n, True), (lambda n: 7, False), (lambda n: n or 10**6, False)],
    ids=["spread out", "all the same", "one stray date"],
)
def test_times_are_used_only_if_they_tell_a_history(graph_of, time_of, used):
    links = random.Random(0).sample(opposites(), 300)
    events = [(*link, time_of(number)) for number, link in enumerate(links)]
    net = graph_of(pandas.DataFrame(events, columns=["source", "target", "time"]), time="time")

    with scratch_copy(net._shelf, PLAIN) as scratch:
        assert bool(History.of(scratch)) == used
