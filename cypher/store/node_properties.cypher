// The properties of a sample of nodes, and whether each could tell those nodes apart.
MATCH (node:{{ label | name }})
WITH node LIMIT 10000
WITH collect(node) AS sample
WITH sample, size(sample) AS nodes
UNWIND sample AS node
UNWIND keys(node) AS key
WITH key, nodes, count(DISTINCT CASE WHEN node[key] IS :: STRING | INTEGER THEN node[key] END) AS ids
RETURN key, 1.0 * ids / nodes AS distinctness
ORDER BY key
