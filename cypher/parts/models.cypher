{# How a query reads a trained model. #}

{# Binds each of a model's stored arrays to a variable of the same name. #}
{% macro model_arrays(metric, names) %}
{% if net.in_database %}
CALL () {
  MATCH (model:LinkpredModel {network: $network, metric: '{{ metric }}'})
  RETURN {% for name in names %}model.{{ name }} AS {{ name }}{{ ', ' if not loop.last }}{% endfor %}

}
{% else %}
WITH *{% for name in names %}, $model.{{ name }} AS {{ name }}{% endfor %}

{% endif %}
{% endmacro %}

{# The node of a tree that follows `at`. A right child comes just after its left one, and a leaf
   leads to itself, so every tree can be walked for the same number of levels. #}
{% macro descend(at) %}
lefts[{{ at }}] + CASE WHEN features[tests[{{ at }}]] > thresholds[{{ at }}] THEN 1 ELSE 0 END
{%- endmacro %}

{# Scores the rows of `features.cypher` with a metric's boosted trees. #}
{% macro boosted_trees() %}
{{ model_arrays(metric.name, ['roots', 'levels', 'tests', 'thresholds', 'lefts', 'logOdds']) }}
{{ features.cypher }}
WITH *, 1.0 / (1.0 + exp(-reduce(sum = 0.0, root IN roots | sum + logOdds[
  reduce(at = root, level IN levels | {{ descend('at') }})
]))) AS score
{% if evidence %}
// Each step down a tree changes the odds, and the feature that it tested gets the credit.
CALL (features, roots, levels, tests, thresholds, lefts, logOdds) {
  UNWIND roots AS root
  WITH reduce(path = [root], level IN levels | path + ({{ descend('last(path)') }})) AS path
  UNWIND levels AS level
  WITH toInteger(path[level - 1]) AS parent, toInteger(path[level]) AS child
  WITH tests[parent] AS test, sum(logOdds[child] - logOdds[parent]) AS change
  RETURN collect([test, change]) AS changes, sum(change) AS moved
}
WITH *, 1.0 / (1.0 + exp(-reduce(sum = 0.0, root IN roots | sum + logOdds[root]))) AS usual
WITH *, CASE WHEN abs(moved) < 1e-9 THEN usual * (1 - usual) ELSE (score - usual) / moved END AS slope
WITH *, [[usual, '(any pair)', 'the score before any feature is looked at']] + [change IN changes | [
  slope * change[1], $featureNames[change[0]], $featureWords[change[0]], features[change[0]]
] + [one IN ends | coalesce({{ name_of('one') }}, {{ id_of('one') }})]] AS evidence
{% endif %}
{% endmacro %}
