"""Ways to look at what a network holds."""

import json
from collections import Counter

from linkpred_neo4j.storing.copying import copy_out
from linkpred_neo4j.storing.survey import survey

_EVENTS = """
SELECT a.id, b.id, coalesce(type, 'LINK'), time, weight
FROM events JOIN nodes a ON a.key = source JOIN nodes b ON b.key = target
"""


def events(network) -> Counter:
    """Count each (source, target, type, time, weight). Undirected, the smaller id is the source."""
    with copy_out(network._shelf) as tidy:
        return Counter(tidy.rows(_EVENTS))


def pairs(network) -> set[str]:
    return {f"{source}-{target}" for source, target, *_ in events(network)}


def everything(network) -> dict:
    with copy_out(network._shelf) as tidy:
        found = {table: Counter(tidy.rows(f"FROM {table}")) for table in ("features", "members")}
        nodes = {row[1:4]: json.loads(row[4] or "{}") for row in tidy.rows("FROM nodes")}
        kind = tidy.directed, tidy.two_mode, tidy.weighted, tidy.clock, tidy.attributes
        return found | {"nodes": nodes, "events": Counter(tidy.rows(_EVENTS)), "kind": kind}


def suggested(network, node, **options) -> dict[str, float]:
    found = network.suggest(node, fallback=False, **options)
    return {row.candidate: round(row.score, 9) for row in found}


def check_facts(network) -> None:
    """The facts that were kept up along the way must be those that a scan finds."""
    net, kept = network._shelf.read()
    shape, found = survey(network._shelf.connection, net)
    for fact, value in vars(kept).items():
        fresh = getattr(found, fact)
        # A list of the best-linked nodes may be shorter, but is never wrong.
        assert value == (fresh[: len(value)] if isinstance(value, list) else fresh), fact
    assert bool(kept.best) == bool(found.best)
    assert net.repeats >= shape.repeats


def leftovers(cypher, name: str) -> int:
    """Count this name's jobs, and its nodes that no network points to."""
    return cypher(
        """
        OPTIONAL MATCH (network:LinkpredNetwork {name: $name})
        RETURN COUNT { (:LinkpredJob {network: $name}) } + COUNT {
          (node) WHERE $label IN labels(node) AND node._load <> coalesce(network.load, '')
        }
        """,
        name=name,
        label=f"Linkpred_{name}",
    )[0][0]
