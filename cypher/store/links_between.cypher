// For each pair of internal ids, the relationships that join it.
UNWIND range(0, size($sources) - 1) AS row
MATCH (source)
WHERE id(source) = $sources[row]
MATCH (target)
WHERE id(target) = $targets[row]
MATCH (source)-[link:{{ types | names }}]-(target)
RETURN collect([row, elementId(link), type(link), startNode(link) = source, properties(link)])
