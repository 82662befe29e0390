MATCH (model:LinkpredModel {network: $network, metric: $metric})
RETURN properties(model)
