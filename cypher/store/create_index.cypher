{% if unique %}
CREATE CONSTRAINT {{ label | name }} IF NOT EXISTS
FOR (node:{{ label | name }}) REQUIRE node.{{ keys[0] }} IS UNIQUE
{% else %}
CREATE INDEX {{ label | name }} IF NOT EXISTS
FOR (node:{{ label | name }}) ON (node.{{ keys | join(', node.') }})
{% endif %}
