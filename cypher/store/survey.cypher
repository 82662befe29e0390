// One pass over a side of the network, for the facts that let queries take short cuts.
{{ scan('node', side) }}
CALL (node) {
  MATCH (node)-[link:{{ net.link_types | names }}]-(other)
  WITH other, count(*) AS stored, count(CASE WHEN startNode(link) = node THEN 1 END) AS outgoing,
    other = node AS loop,
    NOT other:{{ (net.label_of(1 - side) | name) if net.two_mode and net.attached else net.labels | names }} AS stranger
  WITH *, NOT loop AND NOT stranger AND other:{{ net.label_of(1 - side if net.two_mode else 0) | name }} AS linked
  RETURN count(CASE WHEN linked THEN 1 END) AS neighbours,
    count(CASE WHEN linked AND outgoing > 0 THEN 1 END) AS pointedAt,
    max(stored > 1) AS repeats, max(loop) AS loops, max(stranger) AS strangers,
    min(stored = 2 AND outgoing = 1) AS mirrored
}
RETURN sum(neighbours) AS neighbours, sum(pointedAt) AS pointedAt,
  coalesce(max(repeats), false) AS repeats, coalesce(max(loops), false) AS loops,
  coalesce(max(strangers), false) AS strangers, coalesce(min(mirrored), false) AS mirrored,
  count({{ id_of('node') }}) < count(*) AS keyless
