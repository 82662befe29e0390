// The database's id, under which attached graphs are kept, and the networks loaded into it.
CALL db.info() YIELD id
RETURN id, COLLECT {
  MATCH (network:LinkpredNetwork)
  WHERE network.description IS NOT NULL
  RETURN network { .name, .format, .description }
}
