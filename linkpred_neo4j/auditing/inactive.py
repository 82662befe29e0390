"""Nodes that have had no event for most of the network's history."""

from collections.abc import Iterator

from linkpred_neo4j.auditing.findings import Finding
from linkpred_neo4j.auditing.graph import Graph
from linkpred_neo4j.times import format_time

TRUST = 0.9  # Their links were real, so they only lose close contests.

# An event with no time could be recent. A node that has come back from as long a silence before
# is only keeping its own pace.
_SILENT = """
WITH ends AS (
    SELECT unnest([source, target]) AS node, time FROM events
), quiet AS (
    SELECT node FROM ends GROUP BY node HAVING count(time) = count(*) AND max(time) < $cutoff
), pauses AS (
    SELECT node, time, time - lag(time) OVER (PARTITION BY node ORDER BY time) AS pause
    FROM ends SEMI JOIN quiet USING (node)
)
SELECT node, max(time) FROM pauses
GROUP BY node HAVING coalesce(max(pause), 0) < $end - max(time)
"""


def find_inactive(graph: Graph) -> Iterator[Finding]:
    """Find the nodes that have missed the later half of both the time span and the events."""
    db, clock = graph.tidy.db, graph.tidy.clock
    if clock is None or graph.history is None:
        return
    start, median, end = graph.history
    cutoff = min(median, (start + end) / 2)
    for key, last in db.execute(_SILENT, {"cutoff": cutoff, "end": end}).fetchall():
        silent = min((end - last) / (end - start), 1)
        reason = (
            f"No event since {format_time(last, clock)}: "
            f"silent for {silent:.0%} of the network's history."
        )
        yield graph.finding(key, "inactive", reason, TRUST)
