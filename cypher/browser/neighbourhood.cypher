// A node and up to 100 of its links.
{{ find('node', '$node', source_side) }}
RETURN node, COLLECT {
  MATCH path = (node)-[:{{ net.link_types | names }}]-(:{{ net.labels | names }})
  RETURN path LIMIT 100
} AS links
