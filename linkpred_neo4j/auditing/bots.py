"""Nodes that link like a program: to strangers, to anyone at all, or in bursts.

Each sign counts only where the network's other well-linked nodes, its peers, clearly lack it.
"""

from collections.abc import Iterator

import numpy as np

from linkpred_neo4j.auditing.findings import MAX_FAULTY_SHARE, Finding
from linkpred_neo4j.auditing.graph import Flags, Graph, Integers
from linkpred_neo4j.auditing.triangles import Triangles

TRUST = 0.0
MIN_LINKS = 30
MIN_PEERS = 30
PEER_SHARE = 0.1
SPELL = 0.001  # Of the network's history.
MIN_BURST = 20

Reasons = Iterator[tuple[int, str]]

# For each link, how many its maker made around then. A link dates from its first event.
_PACE = """
WITH made AS (
    SELECT source AS node, target AS other, time FROM events
    UNION ALL SELECT target, source, time FROM events WHERE $mutual
), links AS (
    SELECT node, min(time) AS time FROM made WHERE time IS NOT NULL GROUP BY node, other
)
SELECT node, count(*) OVER (
    PARTITION BY node ORDER BY time RANGE BETWEEN $reach PRECEDING AND $reach FOLLOWING
) AS pace FROM links
"""


def find_bots(graph: Graph, triangles: Triangles) -> Iterator[Finding]:
    """Find the nodes that made many links and show a sign of not having chosen them."""
    makers = _makers(graph)
    suspects = makers & (graph.degree >= MIN_LINKS)
    if not suspects.any():
        return
    # The best-linked tenth is enough nodes that bots cannot set the standard.
    keys = np.flatnonzero(makers)
    peers = keys[np.argsort(graph.standing[keys])[: max(MIN_PEERS, int(PEER_SHARE * len(keys)))]]
    for sign in (_among_strangers, _picking_blindly, _in_bursts):
        reasons = list(sign(graph, suspects, peers, triangles))
        if len(reasons) <= MAX_FAULTY_SHARE * len(keys):
            yield from (graph.finding(key, "bot", reason, TRUST) for key, reason in reasons)


def _makers(graph: Graph) -> Flags:
    """Mark the nodes that make links. A star or a best-seller does not choose its admirers."""
    if not (graph.tidy.directed or graph.tidy.two_mode):
        return graph.degree > 0
    links = graph.tidy.db.execute("SELECT DISTINCT source, target FROM events").fetchnumpy()
    made = np.bincount(links["source"], minlength=len(graph.degree))
    return (graph.degree > 0) & (4 * made >= graph.degree)


def _among_strangers(
    graph: Graph, suspects: Flags, peers: Integers, triangles: Triangles
) -> Reasons:
    """Its neighbours know each other only by chance, where most nodes' know each other well."""
    limit = triangles.chance_limit(1.5)
    suspects = suspects & (triangles.closed <= limit)
    if graph.tidy.two_mode or not suspects.any():
        return
    # In a sparse network, a few bots' links are enough to blur everyone else's circle.
    rest = Triangles.of(graph, without=suspects)
    usual = np.quantile(rest.closed[peers] / np.maximum(rest.by_chance[peers], 1e-9), 1 / 3)
    # Celebrities know each other by chance alone, but following them is no sign.
    scattered = triangles.clustering < np.median(rest.clustering[peers]) / 2
    for key in np.flatnonzero(suspects & scattered & (usual * triangles.by_chance > 3 * limit)):
        reason = (
            f"Its {graph.degree[key]:,} neighbours have {triangles.closed[key]:,.0f} links among "
            f"them, and chance would give about {triangles.by_chance[key]:,.0f}. Most well-linked "
            f"nodes here have at least {usual:,.0f} times what chance gives."
        )
        yield int(key), reason


def _picking_blindly(
    graph: Graph, suspects: Flags, peers: Integers, triangles: Triangles
) -> Reasons:
    """Its neighbours are as popular as nodes drawn by lot, where most nodes favour the popular."""
    degree = np.maximum(graph.degree, 1)
    popularity, if_drawn = np.log(degree), np.log1p(degree)
    pool = if_drawn[(graph.side == int(graph.tidy.two_mode)) & (graph.degree > 0)]
    # A drawn node gains a link, but the node's own neighbours have theirs already.
    by_lot = pool.mean() - graph.adjacency @ (if_drawn - popularity) / len(pool)
    mean = graph.adjacency @ popularity / degree
    excess, noise = mean - by_lot, pool.std() / np.sqrt(degree)
    usual = np.quantile(excess[peers], 0.25)
    suspects = suspects & (triangles.closed <= triangles.chance_limit(1.1)) & (usual > 3.5 * noise)
    blind = suspects & (excess > -4 * noise) & (excess < np.minimum(2.5 * noise, usual / 3))
    # Where nodes hang from a few hubs and nothing else, the hubs are the network.
    has_other_links = graph.adjacency @ (~blind).astype(float) > 0
    intruding = graph.adjacency @ has_other_links.astype(float) > degree / 2
    for key in np.flatnonzero(blind & intruding):
        reason = (
            f"Its {degree[key]:,} neighbours look drawn by lot: they typically have "
            f"{np.exp(mean[key]):,.1f} links, against {np.exp(np.median(mean[peers])):,.1f} "
            "for the neighbours of other well-linked nodes."
        )
        yield int(key), reason


def _in_bursts(graph: Graph, suspects: Flags, peers: Integers, triangles: Triangles) -> Reasons:
    """It made nearly all its links in bursts, and not by joining a group, as a co-author does."""
    if graph.history is None:
        return
    tidy, degree = graph.tidy, graph.degree
    reach = SPELL / 2 * (graph.history.end - graph.history.start)
    mutual = not (tidy.directed or tidy.two_mode)
    links = tidy.db.execute(_PACE, {"reach": reach, "mutual": mutual}).fetchnumpy()
    fastest = np.ones_like(degree)
    np.maximum.at(fastest, links["node"], links["pace"])
    usual = np.quantile(fastest[peers], 0.75, method="higher")
    # A hub is fast even at a steady pace, so a burst must be sudden for the node itself too.
    burst = np.maximum(max(5 * usual, MIN_BURST), 50 * SPELL * degree)
    hurried = links["node"][links["pace"] >= burst[links["node"]]]
    in_bursts = np.bincount(hurried, minlength=len(degree))
    in_a_group = triangles.closed >= fastest * (fastest - 1) / 4
    for key in np.flatnonzero(suspects & (in_bursts >= 0.8 * degree) & ~in_a_group):
        reason = (
            f"It made {in_bursts[key]:,} of its {degree[key]:,} links in bursts, up to "
            f"{fastest[key]:,} within {SPELL:.1%} of the network's history. Most well-linked "
            f"nodes here never make over {usual:,} in that time."
        )
        yield int(key), reason
