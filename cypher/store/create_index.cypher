{% if unique %}
CREATE CONSTRAINT {{ index }} IF NOT EXISTS
FOR (node:{{ label | name }}) REQUIRE node.{{ keys[0] }} IS UNIQUE
{% else %}
CREATE INDEX {{ index }} IF NOT EXISTS
FOR (node:{{ label | name }}) ON (node.{{ keys | join(', node.') }})
{% endif %}
