{# How a query finds, names and trusts the nodes of the network `net`.
   Sides are 0 (the only side, or the source side), 1 (the target side) and 2 (attributes). #}

{# A fact from the description: it is in the database for a loaded network, else a parameter. #}
{% macro fact(name) %}
{% if net.in_database -%}
head(COLLECT { MATCH (network:LinkpredNetwork {name: $network}) RETURN network.{{ name }} })
{%- else -%}
${{ name }}
{%- endif %}
{% endmacro %}

{# While a network is being replaced, two loads of it share its labels. A printed query
   looks the load up, so that it outlives a replacement. A node that was added by hand has no
   load. Nor has one that is deleted as it is read, but that has lost its label too. #}
{% macro current(node, side) %}
{% set load = fact('load') if printed else '$load' %}
{{ 'true' if net.attached else 'coalesce(%s._load = %s, %s:%s)' % (node, load, node, net.label_of(side) | name) -}}
{% endmacro %}

{% macro find(node, id, side) %}
{% set key = net.key_of(side) | name %}
{% if net.attached %}
MATCH ({{ node }}:{{ net.label_of(side) | name }})
WHERE {{ node }}.{{ key }} IN [{{ id }}, toIntegerOrNull({{ id }})] AND toString({{ node }}.{{ key }}) = {{ id }}
{%- else %}
MATCH ({{ node }}:{{ net.label_of(side) | name }} {id: {{ id }}})
USING INDEX {{ node }}:{{ net.label_of(side) | name }}(id)
WHERE {{ current(node, side) }}
{%- endif %}
{% endmacro %}

{% macro scan(node, side) %}
MATCH ({{ node }}:{{ net.label_of(side) | name }})
WHERE {{ current(node, side) }}
{%- endmacro %}

{% macro id_of(node) %}
{% if not net.attached -%}
{{ node }}.id
{%- elif net.two_mode -%}
toStringOrNull(CASE WHEN {{ node }}:{{ net.label | name }} THEN {{ node }}.{{ net.key | name }} ELSE {{ node }}.{{ net.target_key | name }} END)
{%- else -%}
toStringOrNull({{ node }}.{{ net.key | name }})
{%- endif %}
{% endmacro %}

{% macro side_of(node) %}
{% if net.labels | length == 1 -%}
0
{%- else -%}
CASE WHEN {{ node }}:{{ net.label | name }} THEN 0 WHEN {{ node }}:{{ net.label_of(1) | name }} THEN 1 ELSE 2 END
{%- endif %}
{% endmacro %}

{# The list of the nodes whose ids are in `ids`, which holds a list for each side. #}
{% macro listed(ids) %}
{% for side in net.sides | list + ([2] if net.attributes else []) %}
{{ ' + ' if not loop.first }}COLLECT {
  UNWIND {{ ids }}[{{ side }}] AS id
  {{ find('one', 'id', side) | indent(2) }}
  RETURN one
}
{%- endfor %}
{% endmacro %}

{% macro name_of(node) %}
{{ 'toStringOrNull(%s.name)' % node if net.named else 'null' -}}
{% endmacro %}

{% macro trust(node) %}
{% if not net.trusts -%}
1.0
{%- elif not net.attached -%}
coalesce({{ node }}._trust, 1.0)
{%- else -%}
coalesce($trust[CASE WHEN {{ node }}:{{ net.label | name }} THEN 0 ELSE 1 END][{{ id_of(node) }}], 1.0)
{%- endif %}
{% endmacro %}

{# The relationships that touch the network, read from the count store in constant time. #}
{% macro relationship_count(any_type=false) %}
{% set types = '' if any_type else ':' ~ net.link_types | names %}
{% for label in net.labels %}
COUNT { (:{{ label | name }})-[{{ types }}]->() } + COUNT { ()-[{{ types }}]->(:{{ label | name }}) }{{ ' + ' if not loop.last }}
{%- endfor %}
{% endmacro %}
