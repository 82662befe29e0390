{{ find('source', '$source', source_side) }}
{{ find('target', '$target', target_side) }}
MATCH (source)-[link:{{ types | names }}]-{{ '>' if net.directed }}(target)
WITH source, target, link, coalesce(last(link.times), link.time) AS time
DELETE link
WITH source, target, count(*) AS removed, max(time) AS newest
RETURN removed, newest, [id(source), id(target)],
  NOT EXISTS { (source)-[:{{ net.types | names }}]-{{ '>' if net.directed }}(target) } AS parted
