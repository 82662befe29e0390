// The ends are given by their internal ids, which need no index lookup.
UNWIND range(0, size($sources) - 1) AS row
MATCH (source)
WHERE id(source) = $sources[row]
MATCH (target)
WHERE id(target) = $targets[row]
CREATE (source)-[:{{ type | name }} { {%- for key in keys %}{{ key }}: ${{ key }}[row]{{ ', ' if not loop.last }}{% endfor -%} }]->(target)
