// Links go before their nodes, so that no transaction has to hold all those of a hub.
UNWIND $handles AS handle
MATCH (node)
WHERE id(node) = handle AND node._load = $load
MATCH (node)-[link]-()
WITH DISTINCT link
LIMIT $most
DELETE link
RETURN count(*)
