MATCH (node:{{ label | name }})
WITH node LIMIT 10000
UNWIND keys(node) AS key
RETURN DISTINCT key ORDER BY key
