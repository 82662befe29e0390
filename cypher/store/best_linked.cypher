{% if among %}
UNWIND $among AS handle
MATCH (node:{{ net.label_of(side) | name }})
WHERE id(node) = handle AND {{ relationships('node') }} >= $least
{% else %}
{{ scan('node', side) }}
{% endif %}
WITH {{ id_of('node') }} AS id, {{ degree('node') }} AS degree
WHERE id IS NOT NULL
RETURN id, degree
{% if not among %}
ORDER BY degree DESC, id
LIMIT $top
{% endif %}
