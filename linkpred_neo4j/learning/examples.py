"""Examples to learn from: links are hidden, and Cypher describes them among pairs that are none."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkpred_neo4j.feedback import progress
from linkpred_neo4j.learning.history import History
from linkpred_neo4j.learning.scratch import Scratch
from linkpred_neo4j.learning.splits import Keys, Pairs, Split, codes, some
from linkpred_neo4j.scoring.features import Recipe
from linkpred_neo4j.scoring.questions import Question

HIDDEN_FRACTION = 0.1
MOST_ROUNDS = 10

# A ranking learns from nodes with a hidden link, and the pair model from hidden links.
FEWEST = {"learned": 300, "learned_pairs": 1_000}
MOST = {"learned": 3_000, "learned_pairs": 8_000}
# Between those limits, as many are taken as this many steps along links allow: about a minute.
STEPS = 60_000_000
NON_LINKS_PER_LINK = 2
# Besides its shortlist, so that a ranking has also seen what distant nodes look like.
STRANGERS_PER_NODE = 5


class Examples(NamedTuple):
    features: NDArray[np.float32]
    linked: NDArray[np.bool_]


def gather(
    scratch: Scratch, recipe: Recipe, history: History | None, random: np.random.Generator
) -> Examples:
    """Hide links round by round, so that no example's features have seen its own link."""
    affordable = STEPS / _steps_for_one(scratch, recipe)
    wanted = int(np.clip(affordable, FEWEST[recipe.metric], MOST[recipe.metric]))
    splits = history.rounds(scratch) if history else []
    choose = _nodes_to_rank_for if recipe.metric == "learned" else _pairs_to_judge
    found, done = [], 0
    with progress("Working out features", wanted) as advance:
        for number, split in enumerate(splits or _random_rounds(scratch, random)):
            # Each cut in time gets its share. Random rounds are alike, so fewer are quicker.
            count = (wanted - done) // (len(splits) - number if splits else 1)
            pairs, count = choose(split, count, random)
            with scratch.hiding(split):
                found.append(_describe(scratch, recipe, split, pairs, count, advance))
            if (done := done + count) >= wanted:
                break
    return Examples(*(np.concatenate(column) for column in zip(*found, strict=True)))


def _steps_for_one(scratch: Scratch, recipe: Recipe) -> float:
    """Estimate how many links are followed for one node's ranking, or for one link's examples."""
    pairs = scratch.pairs()
    degrees = np.bincount(pairs.ravel(), minlength=scratch.nodes)
    two_hops = np.bincount(pairs.ravel(), degrees[pairs[:, ::-1]].ravel(), scratch.nodes)
    # Reading a weight or a time from a link costs about as much as two more steps. So does
    # counting neighbours one by one, where a pair can have several relationships.
    dearness = 1 + 2 * ("strength" in recipe.groups) + 2 * scratch.scorer.net.repeats
    if recipe.metric == "learned_pairs":
        return float(two_hops[pairs].min(axis=1).mean() + 2_000) * dearness
    # Nodes that have a hidden link tend to have many links.
    sources = scratch.keys(0)
    chance = 1 - (1 - HIDDEN_FRACTION) ** degrees[sources]
    return float(np.average((two_hops + 100 * degrees)[sources], weights=chance)) * dearness


def _random_rounds(scratch: Scratch, random: np.random.Generator) -> Iterator[Split]:
    return (scratch.random_split(random, HIDDEN_FRACTION) for _ in range(MOST_ROUNDS))


def _nodes_to_rank_for(split: Split, count: int, random: np.random.Generator) -> tuple[Pairs, int]:
    sources: Keys = some(np.unique(split.sought[:, 0]), count, random).repeat(STRANGERS_PER_NODE)
    pairs = np.column_stack([sources, random.choice(split.targets, len(sources))])
    return pairs, len(sources) // STRANGERS_PER_NODE


def _pairs_to_judge(split: Split, count: int, random: np.random.Generator) -> tuple[Pairs, int]:
    _, once = np.unique(codes(split.sought), return_index=True)
    links = some(split.sought[once], count, random)
    non_links = split.non_links(NON_LINKS_PER_LINK * len(links), random)
    return np.concatenate([links, non_links]), len(links)


def _describe(
    scratch: Scratch,
    recipe: Recipe,
    split: Split,
    pairs: Pairs,
    count: int,
    advance: Callable[[float], None],
) -> Examples:
    """Run the query that will serve the model, and label its rows."""
    question = Question("features", recipe.metric, scratch.options, scratch.sides, recipe=recipe)
    targets: dict[str, list[str]] = {}
    for source, target in scratch.id_pairs(np.unique(pairs, axis=0)):
        targets.setdefault(source, []).append(target)

    def work(jobs: list[Any]) -> list[tuple[Pairs, NDArray[np.float32]]]:
        answers = scratch.scorer.ask(question, jobs=jobs, top=1).rows
        advance(count * len(jobs) / len(targets))
        return [
            (np.array([[source, id] for id in ids], np.int64), np.array(rows, np.float32))
            for source, ids, rows in answers
            if ids
        ]

    found = [(np.empty((0, 2), np.int64), np.empty((0, len(recipe.words)), np.float32))]
    for batch in scratch.scorer.in_batches(work, map(list, targets.items()), 25):
        found += batch
    pairs, features = (np.concatenate(column) for column in zip(*found, strict=True))
    linked = np.isin(pairs @ [scratch.nodes, 1], split.sought @ [scratch.nodes, 1])
    # With --direction, a pair that is linked only the other way is no example of either kind.
    kept = np.flatnonzero(linked | ~np.isin(codes(pairs), split.linked))
    kept = kept[np.lexsort(pairs[kept].T)]  # Whatever order the server gave them in.
    return Examples(features[kept], linked[kept])
