// Deletes every relationship between pairs of nodes, which are given by their internal ids.
UNWIND range(0, size($sources) - 1) AS row
MATCH (source)
WHERE id(source) = $sources[row]
MATCH (target)
WHERE id(target) = $targets[row]
MATCH (source)-[link]-(target)
DELETE link
