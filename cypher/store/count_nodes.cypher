{{ scan('node', side) }}
RETURN count(node)
