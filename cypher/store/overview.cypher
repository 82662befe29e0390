// The labels that a relationship type joins, from a sample.
MATCH (source)-[:{{ type | name }}]->(target)
WITH source, target LIMIT 100000
WITH DISTINCT labels(source) AS labels, labels(target) AS targetLabels
// Ends that share a label are of one kind, whatever other labels they have.
WITH labels, targetLabels, any(label IN labels WHERE label IN targetLabels) AS alike
UNWIND labels AS label
UNWIND targetLabels AS targetLabel
WITH *
WHERE label = targetLabel OR NOT alike
RETURN DISTINCT label, targetLabel
