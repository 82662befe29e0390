{# The nodes that have the ids in $nodes, with their names and whether they have any link. #}
UNWIND $nodes AS id
{{ find('node', 'id', source_side) }}
RETURN [id, {{ name_of('node') }}, EXISTS { (node)-[:{{ net.types | names }}]-() }] AS answer
