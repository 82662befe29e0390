"""The Cypher that people write by hand, or take from the GDS manual."""

_TWO_HOPS = """
MATCH (a:Node {id: $node})-[:LINK]-(z)-[:LINK]-(b)
WHERE a <> b AND NOT (a)-[:LINK]-(b)
"""
_TOP = """
RETURN b.id AS id, score ORDER BY score DESC, id LIMIT 10
"""
_SIZES = """
WITH a, b, count(*) AS shared
WITH b, shared, COUNT { (a)-[:LINK]-() } AS x, COUNT { (b)-[:LINK]-() } AS y
"""

TEXTBOOK = {
    metric: _TWO_HOPS + scoring + _TOP
    for metric, scoring in {
        "common_neighbors": "WITH b, count(*) AS score",
        "adamic_adar": "WITH b, sum(1 / log(COUNT { (z)-[:LINK]-() })) AS score",
        "resource_allocation": "WITH b, sum(1.0 / COUNT { (z)-[:LINK]-() }) AS score",
        "jaccard": _SIZES + "WITH b, 1.0 * shared / (x + y - shared) AS score",
        "cosine": _SIZES + "WITH b, shared / sqrt(x * y) AS score",
    }.items()
}

GDS_FUNCTION = f"""{_TWO_HOPS}
WITH DISTINCT a, b
WITH b, gds.alpha.linkprediction.adamicAdar(a, b, {{relationshipQuery: 'LINK'}}) AS score{_TOP}"""

PROJECT = "CALL gds.graph.project('peer', $label, {LINK: {orientation: 'UNDIRECTED'}})"
UNPROJECT = "CALL gds.graph.drop('peer', false)"

# GDS cannot leave out a node's neighbours, so it is asked for that many more.
GDS_FILTERED = f"""
MATCH (a:Node {{id: $node}})
CALL gds.nodeSimilarity.filtered.stream('peer', {{
  sourceNodeFilter: a, topK: 10 + COUNT {{ (a)-[:LINK]-() }}, concurrency: $cores
}}) YIELD node2, similarity AS score
WITH a, gds.util.asNode(node2) AS b, score
WHERE NOT (a)-[:LINK]-(b){_TOP}"""

# Its top 10 includes neighbours, which is less work than ours.
GDS_ALL = """
CALL gds.nodeSimilarity.stream('peer', {topK: 10, concurrency: $cores})
YIELD node1, node2, similarity
RETURN gds.util.asNode(node1).id, collect(gds.util.asNode(node2).id), collect(similarity)
"""

GDS_SOME = """
MATCH (a:Node) WHERE a.id IN $nodes
WITH collect(a) AS sources
CALL gds.nodeSimilarity.filtered.stream('peer', {
  sourceNodeFilter: sources, topK: 10, concurrency: $cores
}) YIELD node1, node2, similarity
RETURN gds.util.asNode(node1).id, collect(gds.util.asNode(node2).id), collect(similarity)
"""

PLAIN_L3 = f"""
MATCH (a:Node {{id: $node}})-[:LINK]-(u)-[:LINK]-(v)-[:LINK]-(b)
WHERE a <> b AND NOT (a)-[:LINK]-(b)
WITH b, sum(1 / sqrt(COUNT {{ (u)-[:LINK]-() }} * COUNT {{ (v)-[:LINK]-() }})) AS score{_TOP}"""

# It lists every walk too, but looks the two degrees up before the last hop multiplies the rows.
_THREE_HOPS = """
MATCH (a:Node {id: $node})-[:LINK]-(u)-[:LINK]-(v)
WITH a, v, %s AS share
MATCH (v)-[:LINK]-(b)
WITH a, b, sum(share) AS score
WHERE a <> b AND NOT (a)-[:LINK]-(b)"""
_DEGREES = "1.0 * COUNT { (u)-[:LINK]-() } * COUNT { (v)-[:LINK]-() }"
THREE_HOPS = {
    "l3": _THREE_HOPS % f"1 / sqrt({_DEGREES})" + _TOP,
    "three_step_walk": _THREE_HOPS % f"1 / ({_DEGREES} * COUNT {{ (a)-[:LINK]-() }})" + _TOP,
}

LOAD_INDEX = "CREATE CONSTRAINT peer IF NOT EXISTS FOR (n:Peer) REQUIRE n.id IS UNIQUE"
LOAD_CSV = """
LOAD CSV WITH HEADERS FROM $url AS row
CALL (row) {
  MERGE (a:Peer {id: row.source})
  MERGE (b:Peer {id: row.target})
  MERGE (a)-[:PEER]-(b)
} IN TRANSACTIONS OF 20000 ROWS
"""
LOADED = "MATCH ()-[link:PEER]->() RETURN count(link)"
UNLOAD = [
    "MATCH ()-[link:PEER]->() CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS",
    "MATCH (n:Peer) CALL (n) { DELETE n } IN TRANSACTIONS OF 50000 ROWS",
]
