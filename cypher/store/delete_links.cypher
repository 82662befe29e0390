// Links go first, so that no transaction has to hold all those of a hub.
MATCH (node:{{ label | name }} {_load: $load})
CALL (node) {
  MATCH (node)-[link]->()
  RETURN link
}
CALL (link) {
  DELETE link
} IN TRANSACTIONS OF 25000 ROWS
