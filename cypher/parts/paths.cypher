{# The two shapes of metric: sums over shared neighbours, and sums over longer walks. #}

{# From `source` to each `shared` neighbour, where the caller's lines may use its `degree`,
   and on to each `candidate`. With strengths, the two links have the strengths `first` and `second`. #}
{% macro through_shared_neighbours() %}
{% set lines = caller() if caller is defined else '' %}
{{ 'WITH %s AS approaches' % approaches() if asked }}
{{ step('source', 'shared', ways.first, 'first' if options.strengths) }}
{{ only('shared IN approaches' if asked, passable('shared') if options.max_degree) }}
{{ 'WITH *, %s AS trust' % trust('shared') if net.trusts }}
{% call pass_through('shared', 'candidate', ways.second, 'second' if options.strengths) %}
{{ lines }}
{% endcall %}
{{ only('candidate IN targets' if asked) }}
{% endmacro %}

{# The sum of a term over the paths to a candidate, each multiplied by its strengths and trust. #}
{% macro sum_over_paths(term, weighted=none) %}
{% set term = (weighted or term ~ ' * first * second') if options.strengths else term %}
{% set term = term ~ ' * trust' if net.trusts else term %}
{{ 'collect([%s, shared]) AS evidence, ' % term if evidence }}sum({{ term }})
{%- endmacro %}

{% macro count_paths() %}
{{ sum_over_paths('1.0') if options.strengths or net.trusts or evidence else 'count(*)' -}}
{% endmacro %}

{# For scores that compare what two nodes share with their sizes. The caller's lines get `total` and
   `overlap`, which count the shared neighbours (with strengths, they sum the terms given here; only
   `total` heeds trust), and `sourceSize` and `candidateSize`, sums of strengths to a power.
   The score must fall as `candidateSize` grows, and be `at_most` what is given. #}
{% macro with_sizes(total, overlap, at_most, power=1) %}
{% set lines = caller() %}
{% set counted = not (options.strengths or net.trusts or evidence) %}
{% set members %}
UNWIND members AS member
WITH overlap, {{ 'member AS candidate, toFloat(overlap) AS total' if counted else 'member[0] AS candidate, member[1] AS total' }}{{ ', member[2] AS evidence' if evidence }}
{%- endset %}
{% set scoring %}
{{ bind_size('candidateSize', 'candidate', ways.back, power) }}
{{ lines }}
WITH *, score{{ ' * ' ~ trust('candidate') if net.trusts }} AS trusted
{%- endset %}
{% if counted %}
WITH candidate, count(*) AS overlap
{% else %}
WITH candidate, {{ sum_over_paths('1.0', weighted=total) }} AS total, {{ 'sum(%s)' % overlap if options.strengths else 'count(*)' }} AS overlap
{% endif %}
WHERE {{ wanted('candidate') }}
WITH overlap, collect({{ 'candidate' if counted else '[candidate, total%s]' % (', evidence' if evidence else '') }}) AS members
ORDER BY overlap DESC
WITH collect([overlap, members]) AS groups
{{ bind_size('sourceSize', 'source', ways.first, power) }}
{% set scope = 'source, groups, sourceSize' %}
{% if lines is naming 'sourceHubs' %}
{% set scope = scope ~ ', sourceHubs' %}
WITH *, COLLECT {
  {{ neighbours('source', 'near', ways.first) | indent(2) }}
  {{ only('NOT ' ~ passable('near')) | indent(2) }}
  RETURN near
} AS sourceHubs
{% endif %}
{% if cut %}
// Sizes are dear. So a few likely candidates set a bar, and those sure to be below it are skipped.
CALL ({{ scope }}) {
  WITH 2 * {{ relationships('source') }} + 30 AS comparable
  UNWIND groups AS group
  WITH comparable, group[0] AS overlap, group[1] AS members
  {{ members | indent(2) }}
  WHERE {{ relationships('candidate') }} <= comparable
  WITH * LIMIT 3 * $top
  {{ scoring | indent(2) }}
  WITH collect(trusted) AS scores
  UNWIND CASE WHEN size(scores) >= $top THEN scores END AS one
  RETURN 0.999999999 * coalesce(percentileDisc(one, 1 - ($top - 0.5) / size(scores)), 0) AS bar
}
{% endif %}
CALL ({{ scope }}{{ ', bar' if cut }}) {
  UNWIND groups AS group
  WITH group[0] AS overlap, group[1] AS members
  {{ 'WHERE %s >= bar' % at_most if cut }}
  {{ members | indent(2) }}
  {% if cut and (not shape.repeats if options.strengths else not shape.countable) and not options.max_degree %}
  // A few of a candidate's links often show that it is too large.
  {% for few in (16, 128) %}
  WITH *
  WHERE {{ relationships('candidate') }} <= {{ 2 * few }} OR NOT EXISTS {
    {{ bind_size('candidateSize', 'candidate', ways.back, power, few) | indent(4) }}
    {{ lines | indent(4) }}
    WHERE 0 <= score < bar
    RETURN score
  }
  {% endfor %}
  {% endif %}
  {{ scoring | indent(2) }}
  {{ 'WHERE trusted >= bar' if cut }}
  RETURN candidate, score{{ ', evidence' if evidence }}
}
WITH candidate, score{{ ', evidence' if evidence }}
{% endmacro %}

{# Binds `name` to the sum of a term over the shared neighbours that --max-degree leaves out. #}
{% macro bind_sum_over_hubs(name, term) %}
CALL (source, candidate, sourceHubs) {
  {{ only('size(sourceHubs) > 0') | indent(2) }}
  {{ step('candidate', 'hub', ways.back, 'second' if options.strengths) | indent(2) }}
  {{ only('hub IN sourceHubs') | indent(2) }}
  {% if options.strengths %}
  CALL (source, hub) {
    {{ neighbours('source', 'hub', ways.first, 'first', link='back') | indent(4) }}
    RETURN first
  }
  {{ only(counts('first')) | indent(2) }}
  {% endif %}
  RETURN sum({{ term }}) AS {{ name }}
}
{% endmacro %}

{# The nodes from which one more step reaches a target. #}
{% macro approaches() %}
COLLECT {
  UNWIND targets AS target
  {{ links('target', 'approach', ways.back) | indent(2) }}
  RETURN approach
}
{%- endmacro %}

{% macro only() %}
{% if varargs | select | list %}
WITH *
WHERE {{ varargs | select | join(' AND ') }}
{% endif %}
{% endmacro %}

{# A walk is rows of `node` and the `flow` that stands on it. To explain it, `evidence` lists the
   strongest walks that led there, each as its part of the flow and its nodes. #}
{% macro walker() %}
[node, flow{{ ', evidence' if evidence }}]
{%- endmacro %}

{% macro first_walker() %}
[source, 1.0{{ ', [[1.0, []]]' if evidence }}]
{%- endmacro %}

{% macro unpack(walkers) %}
UNWIND {{ walkers }} AS walker
WITH walker[0] AS node, walker[1] AS flow{{ ', walker[2] AS evidence' if evidence }}
{% endmacro %}

{# Applies what holds for the nodes in the middle of a walk. #}
{% macro relay() %}
{{ only(passable('node') if options.max_degree, *varargs) }}
{% if net.trusts %}
WITH node, flow * {{ trust('node') }} AS flow{{ ', evidence' if evidence }}
WHERE flow > 0
{% endif %}
{% endmacro %}

{# One hop: each node passes the caller's `share` along its links, and flows that meet are summed. #}
{% macro hop(arriving=none) %}
{% set lines = caller() %}
{% set term = 'share * strength' if options.strengths else 'share' %}
{% call pass_through('node', 'next', ways.first, 'strength' if options.strengths) %}
{{ lines }}
{% endcall %}
{{ only(arriving) }}
WITH next AS node, sum({{ term }}) AS flow{{ ', collect([%s, evidence]) AS arrivals' % term if evidence }}
{% if evidence %}
WITH node, flow, COLLECT {
  UNWIND arrivals AS arrival
  UNWIND arrival[1] AS trail
  RETURN [arrival[0] / flow * trail[0], trail[1] + node] AS longer
  ORDER BY longer[0] DESC
  LIMIT $paths
} AS evidence
{% endif %}
{% endmacro %}

{# Walks of `hops` links from `source`, summed hop by hop. The caller's lines turn a node's `flow`
   into the `share` that it passes on, and may use its `degree` and `volume`.
   `or_fewer` starts a new walk at every hop, which adds up all the lengths in one pass.
   `from_hop` is the first hop that uses the caller's lines. #}
{% macro walk(hops, or_fewer=false, from_hop=1) %}
{% set lines = caller() %}
{{ 'WITH %s AS approaches' % approaches() if asked }}
CALL (source{{ ', targets, approaches' if asked }}) {
  {{ unpack('[%s]' % first_walker()) | indent(2) }}
  {% for number in range(1, hops + 1) %}
  {% if not loop.first %}
  {{ relay('node <> source' if metric.simple_paths, 'NOT node IN targets' if metric.simple_paths and asked) | indent(2) }}
  {% if or_fewer %}
  WITH collect({{ walker() }}) AS walkers
  {{ unpack('walkers + [%s]' % first_walker()) | indent(2) }}
  {% endif %}
  {% endif %}
  {% filter indent(2, first=true) %}
  {% call hop({0: 'next IN targets', 1: 'next IN approaches'}.get(hops - number) if asked) %}
{{ lines if number >= from_hop else 'WITH *, flow AS share' }}
  {% endcall %}
  {% endfilter %}
  {% endfor %}
  RETURN node AS candidate, flow{{ ', evidence' if evidence }}
}
{% endmacro %}
