MATCH (network:LinkpredNetwork {name: $network})
SET network += $properties
