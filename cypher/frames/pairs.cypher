{# Scores of given pairs. $jobs lists each source with its targets. Pairs that score 0 give no row. #}
UNWIND $jobs AS job
{{ find('source', 'job[0]', source_side) }}
WITH job, source, COLLECT {
  UNWIND job[1] AS targetId
  {{ find('target', 'targetId', candidate_side) | indent(2) }}
  RETURN target
} AS targets
CALL (source, targets) {
  {% filter indent(2, first=true) %}
  {% call scored() %}{% include metric.file %}{% endcall %}
{% if evidence and metric.family != 'model' %}
RETURN collect([{{ id_of('candidate') }}, score, {{ trust('candidate') }}, COLLECT {
  UNWIND evidence AS piece
  RETURN [piece[0], COLLECT {
    UNWIND [] + piece[1] AS shown
    RETURN [{{ id_of('shown') }}, {{ name_of('shown') }}, {{ trust('shown') }}, {{ degree('shown') | indent(4) if metric.family == 'neighbours' else 'null' }}]
  }]
}]) AS found
{% elif evidence %}
RETURN collect([{{ id_of('candidate') }}, score, {{ trust('candidate') }}, evidence]) AS found
{% else %}
RETURN collect([{{ id_of('candidate') }}, score]) AS found
{% endif %}
  {% endfilter %}
}
RETURN [job[0], size(targets) = size(job[1]), found] AS answer
