UNWIND range(0, size($ids) - 1) AS row
CALL (row) {
  OPTIONAL {{ find('found', '$ids[row]', side) | indent(2) }}
  RETURN found LIMIT 1
}
WITH collect([row, found]) AS lookups
UNWIND lookups AS lookup
WITH lookup[0] AS row, lookup[1] AS found
CALL (row, found) {
  WITH * WHERE found IS NULL
  CREATE (node:{{ net.label_of(side) | name }} {id: $ids[row], name: $ids[row], _load: $load})
  RETURN node
  UNION ALL
  WITH * WHERE found IS NOT NULL
  RETURN found AS node
}
SET node += $properties[row], node.name = coalesce($names[row], node.name)
RETURN collect(id(node)), collect(CASE WHEN found IS NULL THEN $ids[row] END)
