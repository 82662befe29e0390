{# The best $top candidates of each node in $nodes or, as `query` prints it, of $node. #}
{% set lazy_via = via and not evidence %}
{% if printed %}
{{ find('source', '$node', source_side) }}
{% else %}
UNWIND $nodes AS sourceId
{{ find('source', 'sourceId', source_side) }}
{% endif %}
CALL (source) {
  {% filter indent(2, first=true) %}
  {% call levels('[candidate, evidence]' if evidence else 'candidate') %}{% include metric.file %}{% endcall %}
// Ids break ties, and are read only for the levels that reach the top.
UNWIND tied AS one
WITH level,{{ ' tiebreak,' if metric.breaks_ties }} score, {{ 'one[0] AS candidate, one[1] AS evidence' if evidence else 'one AS candidate' }}
ORDER BY level DESC,{{ ' tiebreak DESC,' if metric.breaks_ties }} {{ id_of('candidate') }}
LIMIT $top
{% if lazy_via %}
WITH collect([candidate, score]) AS best
WITH best, COLLECT {
  {{ neighbours('source', 'near', ways.first) | indent(2) }}
  {{ only(passable('near') if options.max_degree) | indent(2) }}
  RETURN near ORDER BY {{ relationships('near') }}, {{ id_of('near') }}
} AS nearby
UNWIND best AS one
WITH nearby, one[0] AS candidate, one[1] AS score
// The least linked of the shared neighbours, sought from the candidate if it has far fewer links.
WITH candidate, score, CASE WHEN 3 * {{ relationships('candidate') }} < size(nearby) THEN COLLECT {
  {{ neighbours('candidate', 'shared', ways.back) | indent(2) }}
  {{ only('shared IN nearby') | indent(2) }}
  RETURN shared ORDER BY {{ relationships('shared') }}, {{ id_of('shared') }} LIMIT 3
} ELSE COLLECT {
  UNWIND nearby AS shared
  WITH shared
  WHERE EXISTS { {{ links('shared', 'candidate', ways.second) | trim | indent(4) }} }
  RETURN shared LIMIT 3
} END AS via
{% elif via %}
WITH candidate, score, COLLECT {
  UNWIND evidence AS piece
  WITH piece[0] AS term, piece[1] AS shared
  WHERE term > 0
  RETURN shared ORDER BY term DESC, {{ relationships('shared') }}, {{ id_of('shared') }} LIMIT 3
} AS via
{% else %}
WITH candidate, score, [] AS via
{% endif %}
{% if printed %}
RETURN collect({candidate: candidate, score: score, via: via}) AS found
{% elif net.named %}
RETURN collect([{{ id_of('candidate') }}, score, [shared IN via | {{ id_of('shared') }}],
  {{ name_of('candidate') }}, [shared IN via | {{ name_of('shared') }}]]) AS found
{% else %}
RETURN collect([{{ id_of('candidate') }}, score, [shared IN via | {{ id_of('shared') }}]]) AS found
{% endif %}
  {% endfilter %}
}
{% if printed %}
UNWIND range(1, size(found)) AS rank
WITH source, rank, found[rank - 1].candidate AS suggested, found[rank - 1] AS row
RETURN {{ id_of('source') }} AS node, {{ id_of('suggested') }} AS candidate, rank, row.score AS score,
  [shared IN row.via | {{ id_of('shared') }}] AS via
ORDER BY rank
{% else %}
RETURN [{{ id_of('source') }}, {{ name_of('source') }}, found] AS answer
{% endif %}
