MATCH (node:{{ label | name }} {_load: $load})
CALL (node) {
  DETACH DELETE node
} IN TRANSACTIONS OF 10000 ROWS
