UNWIND $trusts AS one
MERGE (trust:LinkpredTrust {network: $network, side: one[0], node: one[1]})
WITH trust, one
WHERE one[3] = 'user' OR coalesce(trust.setBy, '') <> 'user'
SET trust.weight = one[2], trust.setBy = one[3]
