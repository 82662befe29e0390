"""Networks in Neo4j: how they are described, written, changed, attached and read back."""
