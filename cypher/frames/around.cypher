{# Up to $top neighbours of each node in $nodes, but for those whose ids are in $taken.
   Attributes are left out: they lead to far-off nodes. #}
UNWIND {{ listed('$nodes') }} AS node
CALL (node) {
  {{ neighbours('node', 'near') | indent(2) }}
  WITH near, {{ side_of('near') }} AS side, {{ id_of('near') }} AS id
  WHERE side < 2 AND NOT id IN $taken[side]
  RETURN [side, id, {{ name_of('near') }}] AS answer
  ORDER BY id
  LIMIT $top
}
RETURN answer
