// Each node's outgoing relationships as parallel lists, which cross to the client fastest.
{{ scan('node', side) }}
WITH node, COLLECT { MATCH (node)-[link:{{ types | names }}]->() RETURN link } AS stored
UNWIND range(0, size(stored) - 1, $most) AS start
WITH node, stored[start..start + $most] AS links
{% set time = time_of('link') if net.time else 'null' %}
RETURN id(node), [link IN links | id(endNode(link))],
  {{ '[link IN links | type(link)]' if types | length > 1 else 'null' }},
{% if net.attached %}
  [link IN links | {{ time }}],
  [link IN links | {{ weight_of('link') }}]
{% else %}
  [link IN links | {{ 'coalesce(link.times, link.time)' if net.time else 'null' }}],
  [link IN links | coalesce(link.weights, {{ weight_of('link') }})]
{% endif %}
