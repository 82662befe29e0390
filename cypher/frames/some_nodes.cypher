{# How many nodes each side has, from the count store, and up to $top nodes of each. #}
{% for side in net.sides | list + ([2] if net.attributes else []) %}
{{ 'UNION ALL' if not loop.first }}
RETURN [COUNT { (:{{ net.label_of(side) | name }}) }, COLLECT {
  {{ scan('node', side) | indent(2) }}
  WITH node LIMIT $top
  RETURN [{{ side }}, {{ id_of('node') }}, {{ name_of('node') }}]
}] AS answer
{% endfor %}
