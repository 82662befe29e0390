"""Find duplicate, inactive and bot-like nodes, by what is usual in their own network."""

from linkpred_neo4j.auditing.bots import find_bots
from linkpred_neo4j.auditing.duplicates import find_duplicates
from linkpred_neo4j.auditing.findings import Finding
from linkpred_neo4j.auditing.graph import Graph
from linkpred_neo4j.auditing.inactive import find_inactive
from linkpred_neo4j.auditing.triangles import Triangles
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.reading import Tidy

__all__ = ["Finding", "find_faults"]


def find_faults(tidy: Tidy) -> list[Finding]:
    """List the bots, then the duplicates, then the inactive nodes, each by side and id.

    A node appears once, under the first kind that fits it.
    """
    found: dict[tuple[int | None, str], Finding] = {}
    with progress("Auditing", 3) as advance:
        graph = Graph.of(tidy)
        triangles = Triangles.of(graph)
        kinds = find_bots(graph, triangles), find_duplicates(graph, triangles), find_inactive(graph)
        for findings in kinds:
            for finding in sorted(findings, key=lambda each: (each.side, each.node)):
                found.setdefault((finding.key, finding.node), finding)
            advance(1)
    return list(found.values())
