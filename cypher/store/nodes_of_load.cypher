MATCH (node:{{ labels | names }} {_load: $load})
RETURN id(node)
