MATCH (node:{{ label | name }})
WITH node.{{ key | name }} AS value, count(*) AS nodes
WITH value IS :: STRING | INTEGER AS usable, value, nodes
WITH usable, CASE WHEN usable THEN toString(value) END AS id, sum(nodes) AS nodes
RETURN sum(CASE WHEN id IS NOT NULL THEN nodes ELSE 0 END) AS keyed,
  sum(CASE WHEN id IS NULL THEN nodes ELSE 0 END) AS keyless,
  min(CASE WHEN nodes > 1 THEN id END) AS repeated
