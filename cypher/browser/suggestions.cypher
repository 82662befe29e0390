// A suggested link does not exist, so it has a line only after `suggest --store`.
// The Table view ranks the suggestions, with the scores that they had when this was written.
{{ find('source', '$node', source_side) }}
UNWIND $suggestions AS row
{{ find('candidate', 'row.id', candidate_side) }}
WITH source, candidate, row, {{ listed('row.via') }} + [source, candidate] AS nodes
RETURN row.rank AS rank, row.id AS suggested, row.score AS score, source, candidate, COLLECT {
  UNWIND nodes AS one
  UNWIND nodes AS other
  MATCH path = (one)-[:{{ net.link_types | names }}]->(other)
  RETURN path
} AS evidence, COLLECT {
  MATCH (source)-[stored:LINKPRED_SUGGESTS {network: $network}]->(candidate)
  RETURN stored
} AS stored
ORDER BY rank
