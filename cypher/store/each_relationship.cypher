{# Begins a query on each `link` between pairs of nodes: those of some types, or all. #}
// A plan kept from when the database was nearly empty would scan every relationship for each pair.
CYPHER replan=force
{% include 'store/each_pair.cypher' %}
// In a subquery both ends are bound, so the match starts from the one with fewer links.
CALL (source, target) {
  MATCH (source)-[link{{ ':' ~ types | names if types is defined }}]-(target)
  RETURN link
}

