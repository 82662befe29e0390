// Nodes that were added by hand belong to the load that is being retired.
MATCH (node:{{ labels | names }})
WHERE node._load IS NULL
SET node._load = $load
RETURN count(node)
