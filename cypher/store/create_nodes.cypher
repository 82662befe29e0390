UNWIND range(0, size($ids) - 1) AS row
CREATE (node:{{ label | name }} {id: $ids[row], name: coalesce($names[row], $ids[row]), _load: $load})
{% if properties %}
SET node += $properties[row]
{% endif %}
RETURN collect(id(node))
