{# Who may be suggested to `source`, and how candidates are ranked.
   `asked` is true when the query scores the nodes in `targets`, false when it ranks everyone. #}

{% macro dismissed() %}
COLLECT {
  {% if net.in_database %}
  MATCH (dismissal:LinkpredDismissal {network: $network, node: source.id})
  WHERE dismissal.side = {{ source_side }} AND dismissal.otherSide = {{ candidate_side }}
  {{ find('unwanted', 'dismissal.other', candidate_side) | indent(2) }}
  {% else %}
  UNWIND $dismissed[{{ id_of('source') }}] AS unwantedId
  {{ find('unwanted', 'unwantedId', candidate_side) | indent(2) }}
  {% endif %}
  RETURN unwanted
}
{%- endmacro %}

{# Binds `known`, the nodes that are never suggested. #}
{% macro known() %}
WITH *, {{ neighbour_list('source', 'out' if options.direction) }} + source{{ ' + ' ~ dismissed() if net.dismissals }} AS known
{% endmacro %}

{% macro eligible(node) %}
NOT {{ node }} IN known
{%- if net.labels | length > 1 %} AND {{ node }}:{{ net.label_of(candidate_side) | name }}{% endif %}
{%- if shape.keyless %} AND {{ id_of(node) }} IS NOT NULL{% endif %}
{%- for key, _ in options.where if key in net.attributes %} AND EXISTS { ({{ node }})-[:LINKPRED_HAS]->(held) WHERE held.id IN $where.attributes[{{ loop.index0 }}] }{% endfor %}
{%- for key, _ in options.where if key not in net.attributes %} AND any(value IN [] + {{ node }}.{{ key | name }} WHERE toStringOrNull(value) IN $where.properties[{{ loop.index0 }}]){% endfor %}
{% endmacro %}

{% macro wanted(node) %}
{{ node ~ ' IN targets' if asked else eligible(node) -}}
{% endmacro %}

{# The metric's file, then trust: rows of `candidate` and a `score` above 0.
   An explanation keeps a score of 0, to show the trust that caused it. #}
{% macro scored() %}
{{ caller() }}
{% if net.trusts %}
WITH candidate, score * {{ trust('candidate') }} AS score{{ ', tiebreak' if metric.breaks_ties }}{{ ', evidence' if evidence }}
{% else %}
WITH *
{% endif %}
WHERE {{ 'score > 0 AND ' if not (asked and evidence) }}{{ wanted('candidate') }}
{% endmacro %}

{# Keeps 39 bits of a number (Veltkamp's split), so that the order of a sum cannot break a tie.
   It is much cheaper than round(), and works at any magnitude. #}
{% macro rounded(number) %}
16385.0 * {{ number }} - (16385.0 * {{ number }} - {{ number }})
{%- endmacro %}

{# Runs the metric's file. Gives a row for each `level` of score, best first, with the candidates
   that are `tied` on it. `known` goes out of scope first: Neo4j would count its memory again for
   each row that a LIMIT keeps. #}
{% macro levels(item='candidate') %}
{% set metric_lines = caller() %}
{{ known() }}
CALL (source, known) {
  {% filter indent(2, first=true) %}
  {% call scored() %}{{ metric_lines }}{% endcall %}
RETURN candidate, score{{ ', tiebreak' if metric.breaks_ties }}{{ ', evidence' if evidence }}
  {% endfilter %}
}
WITH {{ rounded('score') }} AS level,{{ ' tiebreak,' if metric.breaks_ties }} max(score) AS score, collect({{ item }}) AS tied
ORDER BY level DESC{{ ', tiebreak DESC' if metric.breaks_ties }}
{{ 'LIMIT $top' if cut }}
{% endmacro %}

{# Every node as `candidate`, for scores that grow with a candidate's degree. The best-linked nodes
   of the description stand in for a scan whenever they are sure to fill the top. #}
{% macro everyone() %}
{% if asked %}
UNWIND targets AS candidate
{% elif cut and shape.fresh and not (options.strengths or options.timed or options.direction) %}
WITH {{ fact('targetBest' if candidate_side else 'best') }} AS best
WITH best, head(COLLECT {
  UNWIND range(0, size(best) - 1) AS place
  {{ find('leader', 'best[place]', candidate_side) | indent(2) }}
  WITH place, leader
  WHERE {{ eligible('leader') }} AND {{ trust('leader') }} = 1
  RETURN place
  SKIP $top - 1
  LIMIT 1
}) AS last
{% if whole_ties %}
WITH best, last, {{ fact('targetDegrees' if candidate_side else 'degrees') }} AS degrees
WITH best, head([place IN range(0, size(best) - 1) WHERE degrees[place] < degrees[last]]) - 1 AS last
{% endif %}
CALL (best, last) {
  UNWIND best[..last + 1] AS leaderId
  {{ find('candidate', 'leaderId', candidate_side) | indent(2) }}
  RETURN candidate
  UNION ALL
  UNWIND CASE WHEN last IS NULL THEN [1] END AS once
  CALL () {
    {{ scan('candidate', candidate_side) | indent(4) }}
    RETURN candidate
  }
  RETURN candidate
}
{% else %}
{{ scan('candidate', candidate_side) }}
{% endif %}
{% endmacro %}
