"""The measures, against scikit-learn and against trying every order of a tie."""

import math
from itertools import permutations
from statistics import fmean

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from linkpred_neo4j.learning.measures import at_top, auc, average_precision
from linkpred_neo4j.learning.splits import Split, codes
from linkpred_neo4j.scoring.suggesting import Standing


@pytest.mark.parametrize("seed", range(5))
def test_auc_and_average_precision_equal_scikit_learns(seed):
    random = np.random.default_rng(seed)
    links, non_links = random.integers(0, 9, 30).tolist(), random.integers(0, 6, 70).tolist()
    truth, scores = [1] * 30 + [0] * 70, links + non_links

    assert auc(links, non_links) == pytest.approx(roc_auc_score(truth, scores))
    assert average_precision(links, non_links, 0.25) == pytest.approx(
        average_precision_score(truth, scores, sample_weight=[1] * 30 + [0.25] * 70)
    )


def test_scores_that_differ_by_rounding_error_tie():
    assert auc([0.1 + 0.2], [0.3]) == 0.5


@pytest.mark.parametrize("top", [1, 2, 3, 5, 9])
def test_a_list_is_measured_as_the_mean_over_the_orders_of_its_ties(top):
    # One miss leads, then four tie, of which two are hits. A third hidden link is not listed.
    lists = [[0, *order][:top] for order in permutations([1, 1, 0, 0])]
    ideal = sum(1 / math.log2(place + 2) for place in range(min(3, top)))
    gains = [sum(hit / math.log2(place + 2) for place, hit in enumerate(one)) for one in lists]
    hits = fmean(map(sum, lists))

    found = at_top([Standing(1, 4), Standing(1, 4)], sought=3, top=top)

    assert found == pytest.approx((hits / top, hits / 3, fmean(gains) / ideal))


def split_with(links, sources, targets) -> Split:
    pairs = np.array(links)
    return Split(pairs[:1], pairs[:1], np.unique(codes(pairs)), *map(np.array, (sources, targets)))


def test_asking_for_more_non_links_than_there_are_gives_them_all():
    split = split_with([(0, 1), (1, 2), (2, 3), (0, 2), (1, 3)], range(4), range(4))

    assert split.count_non_links() == 2
    assert split.non_links(10, seed=0).tolist() == [[0, 3], [3, 0]]
    assert split_with([(0, 1)], range(2), range(2)).non_links(10, seed=0).tolist() == []


def test_non_links_of_a_two_mode_network_cross_sides_and_are_equally_likely():
    split = split_with([(0, 2), (0, 3), (0, 4), (1, 2)], [0, 1], [2, 3, 4, 5])

    drawn = np.concatenate([split.non_links(1, seed) for seed in range(800)])

    pairs, counts = np.unique(drawn, axis=0, return_counts=True)
    assert pairs.tolist() == [[0, 5], [1, 3], [1, 4], [1, 5]]
    assert counts == pytest.approx([200] * 4, abs=45)


def test_non_links_of_a_million_nodes_are_drawn_without_listing_the_pairs():
    split = split_with([(0, 1)], range(10**6), range(10**6))

    assert len(split.non_links(500, seed=0)) == 500
