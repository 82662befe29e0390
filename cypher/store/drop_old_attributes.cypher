// A node that brings new values for an attribute gives up its old ones.
UNWIND $updates AS update
MATCH (node)
WHERE id(node) = update[0]
MATCH (node)-[has:LINKPRED_HAS]->(value)
WHERE value.attribute = update[1] AND NOT value.value IN update[2]
DELETE has
RETURN count(*)
