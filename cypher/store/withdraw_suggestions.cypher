// A pair that has been dismissed is no longer a stored suggestion.
{{ find('source', '$source', source_side) }}
{{ find('target', '$target', target_side) }}
MATCH (source)-[stored:LINKPRED_SUGGESTS]-(target)
DELETE stored
