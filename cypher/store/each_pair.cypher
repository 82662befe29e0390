{# Begins a query on pairs of nodes. They come as internal ids, which need no index lookup. #}
UNWIND range(0, size($sources) - 1) AS row
MATCH (source)
WHERE id(source) = $sources[row]
MATCH (target)
WHERE id(target) = $targets[row]

