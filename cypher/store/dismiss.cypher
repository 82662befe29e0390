UNWIND $dismissals AS one
MERGE (:LinkpredDismissal {network: $network, side: one[0], node: one[1], otherSide: one[2], other: one[3]})
