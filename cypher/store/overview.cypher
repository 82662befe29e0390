// What the database holds, from a sample of each relationship type.
CALL () {
  MATCH (source)-[link:{{ type | name }}]->(target)
  RETURN source, link, target LIMIT 1000
}
UNWIND labels(source) AS label
UNWIND labels(target) AS targetLabel
RETURN label, targetLabel, COUNT { ()-[:{{ type | name }}]->() } AS relationships,
  head(collect(keys(source))) AS keys, head(collect(keys(target))) AS targetKeys
