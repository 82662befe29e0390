{# The missing member of the group $nodes. Having been in a group with all of them scores 1 and more.
   Less than 1 is added for closeness: the geometric mean of 1 + the strength of the link to each. #}
WITH COLLECT {
  UNWIND $nodes AS id
  {{ find('member', 'id', source_side) | indent(2) }}
  RETURN member
} AS members
WITH members, members{% if net.dismissals %} + COLLECT {
  UNWIND members AS source
  UNWIND {{ dismissed() | indent(2) }} AS refused
  RETURN refused
}{% endif %} AS known
CALL (members, known) {
  CALL (members) {
    UNWIND members AS member
    {{ step('member', 'candidate', none, 'strength') | indent(4) }}
    RETURN candidate, log(1 + strength) / size(members) AS closeness, null AS meeting
    {% if net.group_label %}
    UNION ALL
    UNWIND members AS member
    MATCH (member)-[:LINKPRED_IN]->(group)
    WITH group, count(DISTINCT member) AS present
    WHERE present = size(members){{ ' AND coalesce(group.time <= $now, true)' if options.as_of is not none }}
    MATCH (group)<-[:LINKPRED_IN]-(candidate)
    RETURN candidate, 0.0 AS closeness, {{ decay('group.time') }} AS meeting
    {% endif %}
  }
  WITH candidate, sum(closeness) AS closeness, sum(meeting) AS meetings, count(meeting) > 0 AS together
  WHERE {{ eligible('candidate') }}
  WITH candidate, together, {{ trust('candidate') }} * ({{ 'toInteger(together) + ' if options.half_life }}meetings + 1 - exp(-closeness)) AS score
  WHERE score > 0
  RETURN [{{ id_of('candidate') }}, {{ name_of('candidate') }}, score, CASE WHEN together THEN 'together' ELSE 'closeness' END] AS answer
  ORDER BY together DESC, {{ rounded('score') }} DESC, answer[0]
  LIMIT $top
}
RETURN answer
