UNWIND $suggestions AS one
{{ find('source', 'one[0]', source_side) }}
{% if not net.attached %}
// Locks the node, so that two writers cannot both add their set.
SET source._load = source._load
{% endif %}
WITH source, one
CALL (source) {
  MATCH (source)-[old:LINKPRED_SUGGESTS {network: $network}]->()
  DELETE old
}
WITH source, one
UNWIND one[1] AS row
{{ find('candidate', 'row[0]', candidate_side) }}
CREATE (source)-[:LINKPRED_SUGGESTS {
  network: $network, rank: row[1], score: row[2], metric: row[3], time: datetime()
}]->(candidate)
