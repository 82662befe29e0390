// Shortest path: the nearer, the likelier. More shortest paths win a tie.
// Formula: 1 / distance, up to --max-length
// Use: For grids, roads and other networks with almost no triangles.
// Source: Liben-Nowell and Kleinberg (2007), The link-prediction problem for social networks
// Family: walks
// Traits: breaks_ties, refuses_strengths
{# The search ends at the first distance that settles the answer. #}
{% set settled %}
{% if asked %}all(target IN targets WHERE target IN seen)
{% elif cut %}size([node IN seen WHERE {{ eligible('node') }} AND {{ trust('node') }} = 1]) >= $top
{% else %}false{% endif %}
{% endset %}
WITH [source] AS seen, [[{{ first_walker() }}]] AS rings
{% for distance in range(1, options.max_length + 1) %}
CALL (seen, rings, {{ 'targets' if asked else 'known' }}) {
  {{ unpack('CASE WHEN %s THEN [] ELSE last(rings) END' % settled | trim) | indent(2) }}
  {{ relay() | indent(2) if not loop.first }}
  {% filter indent(2, first=true) %}
  {% call hop('NOT next IN seen' if evidence) %}
WITH *, flow AS share
  {% endcall %}
  {% endfilter %}
  {{ only('NOT node IN seen') | indent(2) }}
  RETURN collect({{ walker() }}) AS ring
}
WITH seen + [walker IN ring | walker[0]] AS seen, rings + [ring] AS rings
{% endfor %}
UNWIND range(1, size(rings) - 1) AS distance
UNWIND rings[distance] AS walker
WITH walker[0] AS candidate, 1.0 / distance AS score, walker[1] AS tiebreak{{ ', walker[2] AS evidence' if evidence }}
