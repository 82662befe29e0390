MATCH (trust:LinkpredTrust {network: $network})
RETURN trust.side, trust.node, trust.weight, trust.setBy
