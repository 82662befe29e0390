// The best of the suggestions that `suggest --store` wrote.
{{ find('source', '$node', source_side) if one_node else scan('source', source_side) }}
MATCH (source)-[suggestion:LINKPRED_SUGGESTS {network: $network}]->(candidate)
RETURN source, suggestion, candidate
ORDER BY suggestion.score DESC, suggestion.rank
LIMIT $top
