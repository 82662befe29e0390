{# Wraps a frame for the API. One record holds all its rows, and then what shows whether the query
   was composed for the network as it now is, so that both come in one round trip. #}
CALL () {
  {% filter indent(2, first=true) %}{% include 'frames/%s.cypher' % frame %}{% endfilter %}

}
WITH collect(answer) AS answers
WITH answers, {{ relationship_count() }} AS relationships,
  {{ relationship_count(any_type=true) }} AS touching
{% if net.in_database %}
OPTIONAL MATCH (network:LinkpredNetwork {name: $network})
RETURN [answers, network.revision, relationships, touching, network.relationships, {{ 'network.newest' if net.clock else 'null' }}]
{% else %}
{# A scratch copy shares its labels with others, and never changes. #}
RETURN [answers, $revision, relationships, touching, {{ '$relationships' if net.attached else 'relationships' }}, $newest]
{% endif %}
