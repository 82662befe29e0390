"""Hierarchical random graphs (Clauset, Moore and Newman, Nature 453, 2008).

A dendrogram is a binary tree whose leaves are the nodes. Two nodes are linked with the probability
of the fork where their branches meet: the share of the pairs across that fork that are linked.
Markov chain Monte Carlo samples dendrograms in proportion to their likelihood.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import progress

MAX_NODES = 3000
MAX_SAMPLES = 400
MAX_SLOTS = 60_000  # Samples times nodes, which keeps the result under 1.5 MB.
CHAINS = 4  # One chain seldom leaves the first good tree that it finds.
MAX_ROUNDS = 100  # For a chain to settle in.
SAMPLING_ROUNDS = 4
STEPS_PER_CALL = 20_000  # Compiled code does not see Ctrl-C, so it returns often.

Integers = NDArray[np.int32]
_Row = tuple[Integers, Integers, Integers, Integers, NDArray[np.float64]]


@dataclass(frozen=True)
class Dendrograms:
    """Sampled dendrograms as flat arrays, each of `samples * nodes` slots.

    A sample lays its leaves out in a row of slots, and its forks cut that row: the fork at slot k
    joins the leaves in `start[k]:k` to those in `k:end[k]`. The rows follow each other, and slots
    are counted from the start of the first. The first slot of a row has no fork.

    Attributes:
        leaf: The node in each slot.
        slot: The slot of node x in sample s, at `s * nodes + x`.
        probability: The chance of a link across the fork at each slot.
        converged: Whether the likelihood of every chain had stopped rising before it was sampled.
    """

    nodes: int
    samples: int
    leaf: Integers
    slot: Integers
    start: Integers
    end: Integers
    probability: NDArray[np.float64]
    converged: bool


class _Tree(NamedTuple):
    """A chain's state. Leaves are numbered first, then forks; the root is last and stays so."""

    parent: Integers
    children: Integers
    size: Integers
    members: NDArray[np.uint8]  # The leaves below each branch, a bit for each.
    crossing: Integers  # How many links cross each fork.
    first_link: Integers  # Those links, as a linked list that ends in -1.
    next_link: Integers
    links: Integers


def check_size(nodes: int) -> None:
    if not 2 <= nodes <= MAX_NODES:
        raise InputError(
            f"hierarchy needs a network of 2 to {MAX_NODES:,} nodes, and this one has {nodes:,}. "
            "Use another metric, such as learned."
        )


def sample_dendrograms(nodes: int, links: NDArray[np.integer], *, seed: int) -> Dendrograms:
    """Sample the dendrograms of a network whose nodes are numbered from 0.

    `links` has a row for each link. Direction, repeats and self-loops are ignored.

    Raises:
        InputError: The network has under 2 nodes, or over `MAX_NODES`.
    """
    check_size(nodes)
    pairs = np.unique(np.sort(np.reshape(links, (-1, 2)), axis=1), axis=0).astype(np.int32)
    if pairs.size and not 0 <= pairs.min() <= pairs.max() < nodes:
        raise InputError(f"links must join nodes numbered from 0 to {nodes - 1}.")
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]

    per_chain = min(MAX_SAMPLES, MAX_SLOTS // nodes) // CHAINS
    steps = _steps_per_round(nodes, len(pairs))
    rows: list[_Row] = []
    converged = True
    with progress("Sampling dendrograms", CHAINS * (MAX_ROUNDS + SAMPLING_ROUNDS)) as advance:
        for random in np.random.default_rng(seed).spawn(CHAINS):
            tree = _random_tree(nodes, pairs, random)
            converged &= _settle(tree, steps, random, advance)
            for _ in range(per_chain):
                _run(tree, steps * SAMPLING_ROUNDS // per_chain, random)
                rows.append(_lay_out(tree, len(rows) * nodes))
                advance(SAMPLING_ROUNDS / per_chain)
    leaf, slot, start, end, probability = map(np.concatenate, zip(*rows, strict=True))
    return Dendrograms(nodes, len(rows), leaf, slot, start, end, probability, converged)


def _steps_per_round(nodes: int, links: int) -> int:
    """A chain needs on the order of nodes² steps, but each costs more in a dense network."""
    affordable = 40_000_000 // (20 + links // nodes)
    return min(max(2 * nodes**2, 50_000), affordable)


def _settle(
    tree: _Tree, steps: int, random: np.random.Generator, advance: Callable[[float], None]
) -> bool:
    """Run until three rounds together have raised the mean log-likelihood by under 0.5%."""
    means: list[float] = []
    while len(means) < MAX_ROUNDS:
        means.append(_run(tree, steps, random))
        advance(1)
        if len(means) > 3 and means[-1] - means[-4] <= 0.005 * abs(means[-1]):
            advance(MAX_ROUNDS - len(means))
            return True
    return False


def _run(tree: _Tree, steps: int, random: np.random.Generator) -> float:
    """Take about this many steps, and return the mean log-likelihood on the way."""
    calls = math.ceil(steps / STEPS_PER_CALL)
    return float(np.mean([_walk(tree, steps // calls, random) for _ in range(calls)]))


def _random_tree(nodes: int, links: Integers, random: np.random.Generator) -> _Tree:
    """Join branches at random until one is left."""
    branches = 2 * nodes - 1
    tree = _Tree(
        parent=np.full(branches, -1, np.int32),
        children=np.full((branches, 2), -1, np.int32),
        size=np.ones(branches, np.int32),
        members=np.packbits(np.eye(branches, nodes, dtype=bool), axis=1, bitorder="little"),
        crossing=np.zeros(branches, np.int32),
        first_link=np.full(branches, -1, np.int32),
        next_link=np.full(len(links), -1, np.int32),
        links=links,
    )
    loose = list(range(nodes))
    for fork in range(nodes, branches):
        left, right = (loose.pop(random.integers(len(loose))) for _ in range(2))
        _join(tree, fork, left, right)
        loose.append(fork)
    _file_links(tree)
    return tree


@njit(cache=True, inline="always")
def _join(tree: _Tree, fork: int, left: int, right: int) -> None:
    tree.children[fork, 0], tree.children[fork, 1] = left, right
    tree.parent[left] = tree.parent[right] = fork
    tree.size[fork] = tree.size[left] + tree.size[right]
    for byte in range(tree.members.shape[1]):
        tree.members[fork, byte] = tree.members[left, byte] | tree.members[right, byte]


@njit(cache=True, inline="always")
def _ends_below(tree: _Tree, branch: int, link: int) -> int:
    """Count the link's ends that are below a branch."""
    a, b = tree.links[link, 0], tree.links[link, 1]
    has_a = (tree.members[branch, a >> 3] >> (a & 7)) & 1
    has_b = (tree.members[branch, b >> 3] >> (b & 7)) & 1
    return int(has_a + has_b)


@njit(cache=True, inline="always")
def _file_link(tree: _Tree, fork: int, link: int) -> None:
    tree.next_link[link] = tree.first_link[fork]
    tree.first_link[fork] = link
    tree.crossing[fork] += 1


@njit(cache=True)
def _file_links(tree: _Tree) -> None:
    """File each link under the lowest fork that is above both its ends."""
    for link in range(len(tree.links)):
        fork = tree.links[link, 0]
        while _ends_below(tree, fork, link) < 2:
            fork = tree.parent[fork]
        _file_link(tree, fork, link)


@njit(cache=True)
def _log_likelihood(links: int, pairs: int) -> float:
    """The log-likelihood of one fork, at its best probability."""
    if links == 0 or links == pairs:
        return 0.0
    share = links / pairs
    return links * math.log(share) + (pairs - links) * math.log(1 - share)


@njit(cache=True)
def _walk(tree: _Tree, steps: int, random: np.random.Generator) -> float:
    """Take Metropolis steps, and return the log-likelihood after the last.

    A step proposes to turn ((kept, raised), sibling) into ((kept, sibling), raised). Only those
    two forks change, so it reads only the links that cross them.
    """
    nodes = (len(tree.parent) + 1) // 2
    children, size, crossing = tree.children, tree.size, tree.crossing
    fit = np.zeros(len(size))
    for fork in range(nodes, len(size)):
        pairs = size[children[fork, 0]] * size[children[fork, 1]]
        fit[fork] = _log_likelihood(crossing[fork], pairs)

    for _ in range(steps if nodes > 2 else 0):
        move = int(random.random() * 2 * (nodes - 2))
        lower, side = nodes + move // 2, move % 2
        upper = tree.parent[lower]
        kept, raised = children[lower, side], children[lower, 1 - side]
        sibling = children[upper, 0] + children[upper, 1] - lower

        below = 0
        link = tree.first_link[upper]
        while link >= 0:
            below += _ends_below(tree, kept, link)
            link = tree.next_link[link]
        above = crossing[lower] + crossing[upper] - below
        lower_fit = _log_likelihood(below, size[kept] * size[sibling])
        upper_fit = _log_likelihood(above, (size[kept] + size[sibling]) * size[raised])
        gain = lower_fit + upper_fit - fit[lower] - fit[upper]
        if gain < 0 and random.random() >= math.exp(gain):
            continue

        fit[lower], fit[upper] = lower_fit, upper_fit
        _join(tree, lower, kept, sibling)
        children[upper, 0], children[upper, 1] = lower, raised
        tree.parent[raised] = upper
        lists = tree.first_link[lower], tree.first_link[upper]
        tree.first_link[lower] = tree.first_link[upper] = -1
        crossing[lower] = crossing[upper] = 0
        for link in lists:
            while link >= 0:
                following = tree.next_link[link]
                _file_link(tree, upper if _ends_below(tree, raised, link) else lower, link)
                link = following
    return float(fit.sum())


def _lay_out(tree: _Tree, first: int) -> _Row:
    """Write a tree as one row of `Dendrograms`, whose slots are numbered from `first`."""
    nodes = (len(tree.parent) + 1) // 2
    leaf, slot, start, end = np.zeros((4, nodes), np.int32)
    probability = np.zeros(nodes)
    waiting = [(len(tree.parent) - 1, 0)]
    while waiting:
        branch, at = waiting.pop()
        if branch < nodes:
            leaf[at], slot[branch] = branch, at
            continue
        left, right = tree.children[branch]
        cut = at + tree.size[left]
        start[cut], end[cut] = at, at + tree.size[branch]
        probability[cut] = tree.crossing[branch] / (tree.size[left] * tree.size[right])
        waiting += [(left, at), (right, cut)]
    return leaf, slot + first, start + first, end + first, probability
