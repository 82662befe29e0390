RETURN EXISTS { (:LinkpredNetwork {name: $network}) } OR EXISTS { (:LinkpredJob {network: $network}) }
