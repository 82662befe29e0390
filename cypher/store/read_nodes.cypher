{{ scan('node', side) }}
RETURN id(node), {{ id_of('node') }}, {{ name_of('node') }}, {{ 'properties(node)' if properties else '{}' }}
