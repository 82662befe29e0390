// The best-linked nodes, and the links between them.
{{ scan('node', source_side) }}
WITH node, {{ degree('node') }} AS degree
ORDER BY degree DESC, {{ id_of('node') }}
LIMIT $top
WITH collect([node, degree]) AS leaders, collect(node) AS nodes
UNWIND leaders AS leader
WITH nodes, leader[0] AS node, leader[1] AS degree
RETURN node, degree, COLLECT {
  MATCH path = (node)-[:{{ net.link_types | names }}]-(other:{{ net.labels | names }})
  {% if net.two_mode %}
  RETURN path LIMIT 10
  {% else %}
  WHERE other IN nodes
  RETURN path
  {% endif %}
} AS links
