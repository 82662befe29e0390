{# Features from times, direction and attributes, which both models share. Each macro binds a list
   of numbers in the order of its group in `scoring/features.py`. #}

{# When a link's newest event took place. #}
{% macro latest(link) %}
{% if net.attached -%}
{{ time_of(link) }}
{%- else -%}
reduce(newest = {{ time_of(link) }}, time IN coalesce({{ link }}.times, []) | CASE WHEN newest < time <= $now THEN time ELSE newest END)
{%- endif %}
{% endmacro %}

{# How lately a node has been in touch with its neighbours. Ages are fractions of $span. #}
{% macro bind_activity(name, node) %}
{% if 'time' in recipe.groups %}
CALL ({{ node }}) {
  {{ links(node, 'partner', none) | indent(2) }}
  {% if shape.repeats %}
  WITH partner, min({{ time_of('partnerLink') }}) AS met, max({{ latest('partnerLink') }}) AS seen
  {% else %}
  WITH {{ time_of('partnerLink') }} AS met, {{ latest('partnerLink') }} AS seen
  {% endif %}
  WITH ($now - met) / $span AS met, ($now - seen) / $span AS seen
  RETURN [sum(0.5 ^ (seen / 0.01)), sum(0.5 ^ (seen / 0.05)), sum(0.5 ^ (seen / 0.25)), sum(0.5 ^ (met / 0.05)),
    coalesce(avg(0.5 ^ (met / 0.05)), 0.0), coalesce(min(seen), 1.0), coalesce(max(met), 0.0)] AS {{ name }}
}
{% endif %}
{% endmacro %}

{# What `bind_directions` and `bind_attributes` need to know about their first node. #}
{% macro bind_profile(name, node) %}
{% if 'direction' in recipe.groups %}
WITH *, [{{ neighbour_list(node, 'out') }}, {{ neighbour_list(node, 'in') }}] AS {{ name }}Ways
{% endif %}
{% if recipe.attributes %}
CALL ({{ node }}) {
  WITH {{ degree(node) | indent(2) }} AS degree
  {{ step(node, 'friend') | indent(2) }}
  MATCH (friend)-[:LINKPRED_HAS]->(value)
  WITH value, sum(1.0 / degree) AS fraction
  // Values that hardly 1% of the neighbours have would only make the list long.
  WHERE fraction > 0.0101
  WITH collect(value) AS liked, collect(fraction) AS fractions
  RETURN [liked, fractions, COLLECT { MATCH ({{ node }})-[:LINKPRED_HAS]->(own) RETURN own }] AS {{ name }}Values
}
{% endif %}
{% endmacro %}

{% macro bind_directions(name, profile, other) %}
{% if 'direction' in recipe.groups %}
{% for way in ['out', 'in'] %}
CALL ({{ other }}, {{ profile }}Ways) {
  {{ step(other, 'middle', way) | indent(2) }}
  RETURN [count(*), sum(toInteger(middle IN {{ profile }}Ways[0])), sum(toInteger(middle IN {{ profile }}Ways[1]))] AS {{ way }}ward
}
{% endfor %}
WITH *, [size({{ profile }}Ways[0]), size({{ profile }}Ways[1])] + outward + inward AS {{ name }}
{% endif %}
{% endmacro %}

{% macro bind_attributes(name, profile, other) %}
{% if recipe.attributes %}
CALL ({{ other }}, {{ profile }}Values) {
  MATCH ({{ other }})-[:LINKPRED_HAS]->(value)
  WITH value, {{ trust('value') }} AS trust, COUNT { (value)<-[:LINKPRED_HAS]-() } AS degree,
    head([place IN range(0, size({{ profile }}Values[0]) - 1) WHERE {{ profile }}Values[0][place] = value]) AS place
  WITH value.attribute AS attribute, degree, trust * coalesce({{ profile }}Values[1][place], 0.0) AS liked,
    CASE WHEN value IN {{ profile }}Values[2] THEN trust * {{ formula('resource_allocation', 'share') }} ELSE 0.0 END AS share
  RETURN [sum(sign(share)), sum(share), sum(liked / sqrt(degree)){% for _ in recipe.attributes %},
    sum(CASE WHEN attribute = $attributes[{{ loop.index0 }}] THEN share END), sum(CASE WHEN attribute = $attributes[{{ loop.index0 }}] THEN liked END)
  {%- endfor %}] AS {{ name }}
}
{% endif %}
{% endmacro %}

{# Ends a features query. The caller's `formulas` give each feature that no list above holds. #}
{% macro return_features(formulas, ends) %}
{% set lists = {'time': ['xActivity', 'yActivity'], 'direction': ['directions'], 'attributes': ['attributes']} %}
RETURN candidate, {{ ends ~ ' AS ends, ' if evidence }}[
{% for group, names in recipe.named.items() %}
{% set last_group = loop.last %}
{% for name in names %}
{% set each = names | length // lists[group] | length if group in lists else 0 %}
  {{ '%s[%d]' % (lists[group][loop.index0 // each], loop.index0 % each) if each else formulas[name] }}{{ ',' if not (last_group and loop.last) }} // {{ name }}
{% endfor %}
{% endfor %}
] AS features
{% endmacro %}

{# A quotient that is 0 where there is nothing to divide by. #}
{% macro over(top, bottom) %}
CASE WHEN {{ bottom }} > 0 THEN 1.0 * {{ top }} / ({{ bottom }}) ELSE 0.0 END
{%- endmacro %}

{# The features that follow from `common`, `allocation`, `paths` and so on, and the two degrees. #}
{% set sizes = {'sourceSize': 'xDegree', 'candidateSize': 'yDegree', 'total': 'common', 'overlap': 'common'} %}
{% set shared_formulas = {
  'x_degree': 'xDegree',
  'y_degree': 'yDegree',
  'preferential_attachment': formula('preferential_attachment', 'score', **sizes),
  'common_neighbors': 'common',
  'adamic_adar': 'adamicAdar',
  'resource_allocation': 'allocation',
  'jaccard': 'CASE WHEN common > 0 THEN %s ELSE 0.0 END' % formula('jaccard', 'score', **sizes),
  'cosine': 'CASE WHEN common > 0 THEN %s ELSE 0.0 END' % formula('cosine', 'score', **sizes),
  'overlap': over('common', 'CASE WHEN xDegree < yDegree THEN xDegree ELSE yDegree END'),
  'rarest_neighbor': 'rarest',
  'allocation_for_x': over('allocation', 'xDegree'),
  'allocation_for_y': over('allocation', 'yDegree'),
  'three_hop_paths': 'paths',
  'three_hop_density': over('paths', 'xDegree * yDegree'),
  'l3': 'l3',
  'l3_for_degrees': over('l3', 'sqrt(xDegree * yDegree)'),
  'three_step_walk': over('walk', 'xDegree'),
  'three_step_walk_back': over('walk', 'yDegree'),
  'likeness': 'likeness',
  'mean_likeness': over('likeness', 'yDegree'),
  'greatest_likeness': 'likest',
  'strong_two_hops': 'strongTwo',
  'strong_three_hops': 'strongThree',
} %}
