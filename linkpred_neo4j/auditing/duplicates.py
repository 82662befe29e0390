"""Nodes that are there twice: under nearly the same name, or with nearly the same neighbours."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numba import njit
from scipy.special import bdtrc

from linkpred_neo4j.auditing.findings import MAX_FAULTY_SHARE, Finding
from linkpred_neo4j.auditing.graph import Graph, Integers
from linkpred_neo4j.auditing.triangles import Triangles

TRUST = 0.5
MIN_SHARED = 10
MIN_OVERLAP = 0.7  # Shared neighbours over all the neighbours of the two.
MIN_KEPT_IN_A_GROUP = 0.9  # Of the copy's neighbours. In a close group, any two are much alike.
READS_PER_LINK = 200  # Bounds the search for a node's twin, however large the hubs around it.
CANDIDATES = 8
NODES_PER_CALL = 5000  # Compiled code does not see Ctrl-C, so it returns often.

# Only Latin, Greek and Cyrillic accents: in other scripts a mark is a vowel or another letter.
# A space between digits stays, since "1 23" is not "12 3".
_IGNORED = re.compile(r"[\u0300-\u036f]|(?<!\d) | (?!\d)")


def find_duplicates(graph: Graph, triangles: Triangles) -> Iterator[Finding]:
    """Find the lesser copy of each: it has fewer links or, on a tie, the later key."""
    yield from _same_names(graph)
    twins = list(_same_neighbors(graph, triangles))
    if len(twins) <= MAX_FAULTY_SHARE * len(graph.ids):
        yield from twins
    yield from _same_attribute_values(graph)


def _fold(name: str) -> str:
    return _IGNORED.sub("", " ".join(unicodedata.normalize("NFD", name.casefold()).split()))


def _respellings(names: Sequence[tuple[object, str]]) -> Iterator[tuple[int, int]]:
    """Given (group, name) rows, pair each row with the first of its group that reads the same."""
    firsts: defaultdict[object, dict[str, int]] = defaultdict(dict)
    for row, (group, name) in enumerate(names):
        if folded := _fold(name):
            first = firsts[group].setdefault(folded, row)
            if first != row:
                yield row, first


def _respelled(name: str, first: str) -> str:
    return f"{name!r} is {first!r} but for case, accents or spacing."


def _same_names(graph: Graph) -> Iterator[Finding]:
    keys = np.argsort(graph.standing)
    rows = graph.tidy.db.execute(
        "SELECT side, coalesce(name, id) FROM nodes ORDER BY key"
    ).fetchall()
    names = [rows[key] for key in keys]
    for row, first in _respellings(names):
        key, other = keys[row], keys[first]
        name, first_name = names[row][1], names[first][1]
        if name != first_name:
            yield graph.finding(key, "duplicate", _respelled(name, first_name), TRUST, other)
            continue
        # Namesakes are common, so the very same name needs the same company too.
        ours, theirs = graph.neighbors(key), graph.neighbors(other)
        shared = _count_shared(ours, theirs)
        if 2 * shared > len(ours) and other not in ours:
            reason = f"Both are named {name!r}, and they share {shared} of its {len(ours)} links."
            yield graph.finding(key, "duplicate", reason, TRUST, other)


def _same_attribute_values(graph: Graph) -> Iterator[Finding]:
    values = graph.tidy.db.execute(
        "SELECT attribute, value FROM features GROUP BY ALL ORDER BY count(*) DESC, value"
    ).fetchall()
    for row, first in _respellings(values):
        (attribute, value), (_, usual) = values[row], values[first]
        node, other = f"{attribute}={value}", f"{attribute}={usual}"
        yield Finding(None, node, 0, "duplicate", _respelled(value, usual), other, TRUST)


def _same_neighbors(graph: Graph, triangles: Triangles) -> Iterator[Finding]:
    degree, adjacency = graph.degree, graph.adjacency
    in_a_group = triangles.clustering >= 0.5
    keys = np.flatnonzero(degree >= MIN_SHARED)
    for start in range(0, len(keys), NODES_PER_CALL):
        batch = keys[start : start + NODES_PER_CALL]
        twins = _closest_twins(batch, adjacency.indptr, adjacency.indices, degree, graph.standing)
        for key, other in zip(batch[twins >= 0], twins[twins >= 0], strict=True):
            ours = graph.neighbors(key)
            shared = _count_shared(ours, graph.neighbors(other))
            if in_a_group[key] and shared < MIN_KEPT_IN_A_GROUP * len(ours):
                continue
            if shared >= MIN_SHARED and _is_telling(graph, key, other, shared):
                reason = (
                    f"{shared:,} of its {degree[key]:,} neighbours are among the "
                    f"{degree[other]:,} of {graph.ids[other]!r}, yet the two are not linked."
                )
                yield graph.finding(key, "duplicate", reason, TRUST, other)


def _is_telling(graph: Graph, key: int, other: int, shared: int) -> bool:
    """Whether no pair of nodes would share so many by chance, as they do share celebrities."""
    ours = graph.neighbors(key)
    rivals, choices = graph.side_sizes[graph.side[[key, ours[0]]]]
    popularity = np.exp(np.log(graph.degree[ours] / rivals).mean())
    reach = graph.degree[other] / choices
    return bool(bdtrc(shared - 1, len(ours), min(max(popularity, reach), 1)) < rivals**-2.5)


@njit(cache=True)
def _count_shared(ours: Integers, theirs: Integers) -> int:
    """Count the values in both sorted arrays, in time that grows with the first."""
    shared = 0
    for node in ours:
        at = np.searchsorted(theirs, node)
        if at < len(theirs) and theirs[at] == node:
            shared += 1
    return shared


@njit(cache=True)
def _closest_twins(
    keys: Integers, starts: Integers, neighbors: Integers, degree: Integers, standing: Integers
) -> Integers:
    """For each node, find the most alike unlinked node of better standing, or -1.

    A twin lacks few of the node's neighbours, so it is met among the links of the least-linked
    of them. Only the nodes that are met most often there are compared in full.
    """
    twins = np.full(len(keys), -1)
    votes = np.zeros(len(degree), np.int64)
    met = np.empty(len(degree), np.int64)
    for row, key in enumerate(keys):
        ours = neighbors[starts[key] : starts[key + 1]]
        count = asked = 0
        reads = READS_PER_LINK * len(ours)
        for voter in ours[np.argsort(degree[ours], kind="mergesort")]:
            reads -= degree[voter]
            if reads < 0:
                break
            asked += 1
            for other in neighbors[starts[voter] : starts[voter + 1]]:
                if standing[other] < standing[key] and MIN_OVERLAP * degree[other] <= len(ours):
                    if votes[other] == 0:
                        met[count] = other
                        count += 1
                    votes[other] += 1

        votes[ours] = 0
        needed = max(asked - (1 - MIN_OVERLAP) * len(ours), 1)
        likely = met[:count][votes[met[:count]] >= needed]
        best = 0.0
        for other in likely[np.argsort(-votes[likely], kind="mergesort")][:CANDIDATES]:
            shared = _count_shared(ours, neighbors[starts[other] : starts[other + 1]])
            overlap = shared / (len(ours) + degree[other] - shared)
            if overlap >= MIN_OVERLAP and overlap > best:
                twins[row], best = other, overlap
        votes[met[:count]] = 0
    return twins
