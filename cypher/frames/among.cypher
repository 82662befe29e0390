{# The links that join the nodes in $nodes to each other. #}
WITH {{ listed('$nodes') }} AS nodes
UNWIND nodes AS node
{{ links('node', 'other', 'out' if options.direction) }}
WITH node, other
WHERE other IN nodes
RETURN [{{ side_of('node') }}, {{ id_of('node') }}, {{ side_of('other') }}, {{ id_of('other') }}] AS answer
