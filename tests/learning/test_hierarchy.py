"""The Cypher of `hierarchy` reads from its arrays what the dendrograms say."""

import numpy as np
import pytest

import linkpred_neo4j as lp
from linkpred_neo4j.learning import dendrograms
from linkpred_neo4j.learning.scratch import scratch_copy
from linkpred_neo4j.learning.training import fit
from linkpred_neo4j.scoring.options import PLAIN

TWO_CLUBS = "a-b a-c a-d b-c b-d b-e c-d c-e d-e e-v v-w v-x v-y w-x w-y x-y y-z x-z"


@pytest.fixture(autouse=True)
def few_samples(monkeypatch):
    monkeypatch.setattr(dendrograms, "MAX_SAMPLES", 40)
    monkeypatch.setattr(dendrograms, "CHAINS", 1)


def trained(network):
    """Store a model as `train` does, without its comparison with every other metric."""
    shelf = network._shelf
    with scratch_copy(shelf, PLAIN) as scratch:
        model = fit(scratch, "hierarchy", seed=0).for_original(scratch, shelf.net, PLAIN)
    shelf.save_model(shelf.net, "hierarchy", *model)
    return model.arrays


def mean_probability(model, a: int, b: int) -> float:
    """In each row, two leaves meet at the widest fork between them."""
    slots = np.reshape(model["slot"], (-1, len(model["ids"])))[:, [a, b]]
    width = np.subtract(model["stop"], model["start"])
    forks = [low + 1 + width[low + 1 : high + 1].argmax() for low, high in np.sort(slots)]
    return np.mean([model["probability"][fork] for fork in forks])


def test_suggest_score_and_explain_give_the_mean_probability(graph_of):
    network = graph_of(TWO_CLUBS)
    model = trained(network)

    found = network.suggest("a", metric="hierarchy")
    evidence = network.explain("a", "e", metric="hierarchy")

    expected = [mean_probability(model, 0, model["ids"].index(row.candidate)) for row in found]
    assert [row.score for row in found] == pytest.approx(expected)
    assert found[0].candidate == "e"
    assert network.score("e", "a", metric="hierarchy") == pytest.approx(expected[0])
    assert sum(one.contribution for one in evidence) == pytest.approx(expected[0])
    assert evidence[0].via.startswith("a group of")

    network.link("new", "a")
    assert network.score("new", "b", metric="hierarchy") == 0


def test_the_sides_of_a_two_mode_network_keep_their_own_ids(graph_of):
    network = graph_of("1-1 1-2 2-1 2-2 2-3 3-3 3-4", two_mode=True)
    model = trained(network)

    found = network.suggest("1", metric="hierarchy", fallback=False)

    assert {row.candidate: row.score for row in found} == pytest.approx(
        {"3": mean_probability(model, 0, 5), "4": mean_probability(model, 0, 6)}
    )


def test_evaluate_fits_it_afresh_without_the_hidden_link(graph_of):
    # z's only link is hidden, so only a model that had seen it could place z beside a.
    network = graph_of(TWO_CLUBS.replace("y-z x-z", "a-z"))
    before = network.evaluate("hierarchy", holdout=[("a", "z")])[0]
    trained(network)

    after = network.evaluate("hierarchy", holdout=[("a", "z")])[0]

    assert (after.auc, after.ndcg) == (before.auc, before.ndcg)


def test_a_chain_that_has_not_converged_is_reported(graph_of, monkeypatch, caplog):
    monkeypatch.setattr(dendrograms, "MAX_ROUNDS", 1)

    graph_of(TWO_CLUBS).evaluate("hierarchy", repeats=1)

    assert "hierarchy has not converged" in caplog.text


def test_a_network_past_the_size_limit_is_refused(graph_of):
    network = graph_of([(number, number + 1) for number in range(dendrograms.MAX_NODES)])

    with pytest.raises(lp.InputError, match="2 to 3,000 nodes, and this one has 3,001"):
        network.evaluate("hierarchy")
