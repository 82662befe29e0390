MERGE (model:LinkpredModel {network: $network, metric: $metric})
SET model = $arrays, model.network = $network, model.metric = $metric, model.format = $format
