// Why these two: up to 50 of the shortest paths between them, other than a link of their own.
{{ find('source', '$node', source_side) }}
{{ find('target', '$other', candidate_side) }}
WITH source, target, COLLECT { MATCH (source)-[link]-(target) RETURN link } AS direct
RETURN source, target, COLLECT {
  MATCH path = allShortestPaths((source)-[:{{ net.link_types | names }}*..6]-(target))
  WHERE none(link IN relationships(path) WHERE link IN direct)
    AND all(node IN nodes(path) WHERE node:{{ net.labels | names }})
  RETURN path LIMIT 50
} AS paths
