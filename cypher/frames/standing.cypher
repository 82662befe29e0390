{# Where given nodes stand among a node's candidates: how many are ahead of each, and how many tie
   with it (itself included). $jobs lists each node with the ids to look for. #}
UNWIND $jobs AS job
{{ find('source', 'job[0]', source_side) }}
CALL (source) {
  {% filter indent(2, first=true) %}
  {% call levels() %}{% include metric.file %}{% endcall %}
RETURN collect(tied) AS levels
  {% endfilter %}
}
WITH job, levels, COLLECT {
  UNWIND job[1] AS soughtId
  {{ find('other', 'soughtId', candidate_side) | indent(2) }}
  RETURN other
} AS sought
WITH job, [tied IN levels | size(tied)] AS sizes,
  [tied IN levels | [other IN tied WHERE other IN sought | {{ id_of('other') }}]] AS hits
RETURN [job[0], COLLECT {
  UNWIND range(0, size(hits) - 1) AS place
  UNWIND hits[place] AS hit
  RETURN [hit, reduce(sum = 0, size IN sizes[..place] | sum + size), sizes[place]]
}] AS answer
