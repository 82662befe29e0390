MATCH (network:LinkpredNetwork {name: $network})
DELETE network
