{# What a model learns from. $jobs lists each source with its targets. For a ranking, the source's
   shortlist comes as well, cut off where a hub's many equal neighbours would swell it. #}
UNWIND $jobs AS job
{{ find('source', 'job[0]', source_side) }}
WITH job, source, COLLECT {
  UNWIND job[1] AS targetId
  {{ find('target', 'targetId', candidate_side) | indent(2) }}
  RETURN target
} AS targets
{{ known() if not asked }}
CALL (source, targets{{ ', known' if not asked }}) {
  {{ features.cypher | indent(2) }}
  {{ 'WITH * LIMIT 500' if not asked }}
  RETURN collect({{ id_of('candidate') }}) AS candidates, collect(features) AS rows
}
RETURN [job[0], candidates, rows] AS answer
