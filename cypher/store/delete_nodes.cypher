UNWIND $handles AS handle
MATCH (node)
WHERE id(node) = handle AND node._load = $load
DETACH DELETE node
