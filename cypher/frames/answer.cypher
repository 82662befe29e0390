{# Wraps a frame for the API. One record holds all its rows, and then what shows whether the query
   was composed for the network as it now is, so that both come in one round trip. #}
CALL () {
  {% filter indent(2, first=true) %}{% include 'frames/%s.cypher' % frame %}{% endfilter %}

}
WITH collect(answer) AS answers
{% if net.in_database %}
OPTIONAL MATCH (network:LinkpredNetwork {name: $network})
WITH answers, network, {{ relationship_count() }} AS relationships
RETURN [answers, network.revision, relationships, network.relationships, {{ 'network.newest' if net.clock else 'null' }}]
{% else %}
RETURN [answers, $revision, {{ relationship_count() if net.attached else '$relationships' }}, $relationships, $newest]
{% endif %}
