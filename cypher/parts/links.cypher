{# How a query steps to a node's neighbours. Types, direction, weights, time and the dirt in a
   user's own graph are dealt with here and nowhere else. A `way` is 'out', 'in' or none. #}

{# When the link's first event took place, on the network's clock. #}
{% macro time_of(link) %}
{% set time = link ~ '.' ~ net.time | name %}
{% if net.time_kind == 'number' -%}
{{ time ~ ' / ' ~ net.time_divisor if net.time_divisor != 1 else time }}
{%- elif net.time_kind == 'text' -%}
datetime(replace({{ time }}, ' ', 'T')).epochMillis / 1000.0
{%- else -%}
CASE WHEN {{ time }} IS NULL THEN null WHEN {{ time }} IS :: DATE THEN datetime({date: {{ time }}, timezone: 'Z'}) WHEN {{ time }} IS :: LOCAL DATETIME THEN datetime({datetime: {{ time }}, timezone: 'Z'}) ELSE {{ time }} END.epochMillis / 1000.0
{%- endif %}
{% endmacro %}

{% macro weight_of(link) %}
{{ 'coalesce(toFloatOrNull(%s.%s), 1.0)' % (link, net.weight | name) if net.weight else '1.0' -}}
{% endmacro %}

{% macro decay(time) %}
{% if options.half_life -%}
coalesce(0.5 ^ (($now - {{ time }}) / $halfLife), 1.0)
{%- else -%}
1.0
{%- endif %}
{% endmacro %}

{# A loaded link with several events lists them in `times` and `weights`. Undated ones come last.
   The lists are bound to names first, or Neo4j would read them whole for each event. #}
{% macro strength_of(link) %}
{% if options.type_weight %}coalesce($typeWeight[type({{ link }})], 1.0) * {% endif %}
{% if not options.timed -%}
{{ weight_of(link) }}
{%- elif net.attached -%}
{{ weight_of(link) }} * {{ decay(time_of(link)) }}
{%- else -%}
CASE WHEN {{ link }}.times IS NULL THEN {{ weight_of(link) }} * {{ decay(time_of(link)) }} ELSE head([times IN [{{ link }}.times] | head([weights IN [{{ link }}.weights] | reduce(sum = 0.0, event IN range(0, size(weights) - 1) | sum + CASE WHEN times[event] > $now THEN 0.0 ELSE weights[event] * {{ decay('times[event]') }} END)])]) END
{%- endif %}
{% endmacro %}

{# Whether a strength is evidence. One that has decayed to the edge of a float's range is not. #}
{% macro counts(strength) %}
{{ strength }} > 1e-300
{%- endmacro %}

{% macro pattern(node, link, other, way) %}
{# Attributes are neighbours whichever way links are followed, so then `links` filters instead. #}
{% set way = none if net.attributes else way or ('out' if shape.mirrored else none) %}
({{ node }}){{ '<' if way == 'in' }}-[{{ link }}:{{ shape.types | names }}]-{{ '>' if way == 'out' }}({{ other }})
{%- endmacro %}

{# One row for each relationship of `node` that belongs to the network. #}
{% macro links(node, other, way, link=none) %}
{% set link = link or other ~ 'Link' %}
{% set source_label, target_label = net.label | name, net.label_of(1) | name %}
{% set where = joiner('\n  AND ') %}
{% set conditions %}
{% if shape.loops %}{{ where() }}{{ other }} <> {{ node }}{% endif %}
{% if shape.strangers and net.two_mode and net.attached %}
{{- where() }}CASE WHEN {{ node }}:{{ source_label }} THEN {{ other }}:{{ target_label }} ELSE {{ other }}:{{ source_label }} END
{%- elif shape.strangers %}
{{- where() }}{{ other }}:{{ net.labels | names }}
{%- endif %}
{% if way and net.attributes %}
{{- where() }}({{ link }}:LINKPRED_HAS OR {{ 'startNode' if way == 'out' else 'endNode' }}({{ link }}) = {{ node }})
{%- endif %}
{% if options.as_of is not none %}{{ where() }}coalesce({{ time_of(link) }} <= $now, true){% endif %}
{% endset %}
MATCH {{ pattern(node, link, other, way) }}
{% if conditions %}
WHERE {{ conditions }}
{% endif %}
{% endmacro %}

{# For a subquery: one row for each distinct neighbour, as `other` and, if asked, `strength`. #}
{% macro neighbours(node, other, way=none, strength=none, link=none) %}
{% set link = link or other ~ 'Link' %}
{{ links(node, other, way, link) }}
{% if not strength %}
{{ 'WITH DISTINCT ' ~ other if shape.repeats }}
{% elif not shape.repeats %}
WITH {{ other }}, {{ strength_of(link) }} AS {{ strength }}
{% elif net.attached and not net.directed and not way %}
// In an undirected graph, a relationship and its mirror image are one event.
WITH {{ other }}, type({{ link }}) AS linkType, {{ time_of(link) if net.time else 0 }} AS linkTime, {{ weight_of(link) }} AS linkWeight,
  max({{ strength_of(link) }}) AS linkStrength, count(*) AS stored,
  sum(CASE WHEN startNode({{ link }}) = {{ node }} THEN 1 ELSE -1 END) AS unmatched
WITH {{ other }}, sum(linkStrength * (stored + abs(unmatched)) / 2) AS {{ strength }}
{% else %}
WITH {{ other }}, sum({{ strength_of(link) }}) AS {{ strength }}
{% endif %}
{% endmacro %}

{# Continues each row once for each neighbour. With `strength`, only along links that are evidence. #}
{% macro step(node, other, way=none, strength=none) %}
{% if shape.repeats %}
CALL ({{ node }}) {
  {{ neighbours(node, other, way, strength) | indent(2) }}
  RETURN {{ other }}{{ ', ' ~ strength if strength }}
}
{{ 'WITH *\nWHERE %s' % counts(strength) if strength }}
{% else %}
{{ links(node, other, way) }}
{{ 'WITH *, %s AS %s\nWHERE %s' % (strength_of(other ~ 'Link'), strength, counts(strength)) if strength }}
{% endif %}
{% endmacro %}

{# Never below the degree, and a lookup. To count by type, though, Neo4j reads each relationship
   of a node that has under 50, so no type is named where there is no other. #}
{% macro relationships(node, way=none) %}
COUNT { {{ '(%s)--()' % node if shape.bare and not (way or shape.mirrored) else pattern(node, '', '', way) }} }
{%- endmacro %}

{% macro neighbour_list(node, way=none) %}
COLLECT {
  {{ neighbours(node, 'near', way) | indent(2) }}
  RETURN near
}
{%- endmacro %}

{# The number of distinct neighbours, counted no further than `limit`. #}
{% macro degree(node, way=none, limit=none) %}
{% if shape.countable and not (way and net.attributes) -%}
{{ relationships(node, way) }}
{%- else -%}
COUNT {
  {{ neighbours(node, 'counted', way) | indent(2) }}
  RETURN counted{{ ' LIMIT ' ~ limit if limit }}
}
{%- endif %}
{% endmacro %}

{# Binds `name` to the sum of a node's strengths, each to a power: its degree when all are 1.
   With a `limit`, only so many neighbours count. #}
{% macro bind_size(name, node, way=none, power=1, limit=none) %}
{% if options.strengths %}
CALL ({{ node }}) {
  {{ step(node, 'weighed', way, 'weight') | indent(2) }}
  {{ 'WITH weight LIMIT %d' % limit if limit }}
  RETURN 0.0 + sum({{ (['weight'] * power) | join(' * ') }}) AS {{ name }}
}
{% else %}
WITH *, {{ degree(node, way, limit) }} AS {{ name }}
{% endif %}
{% endmacro %}

{# Whether paths may lead through this node. #}
{% macro passable(node) %}
({{ relationships(node) }} <= $maxDegree OR {{ degree(node, limit='$maxDegree + 1') }} <= $maxDegree)
{%- endmacro %}

{# Runs the caller's lines once for `node`, with the `degree` and `volume` that they name,
   then steps on to `other`. Where a degree takes a pass over the links, that pass is the step too. #}
{% macro pass_through(node, other, way, strength) %}
{% set lines = caller() %}
{% set wants_degree, wants_volume = lines is naming 'degree', lines is naming 'volume' %}
{% if (wants_volume and (strength or not shape.countable)) or (wants_degree and not shape.countable and not way) %}
CALL ({{ node }}) {
  {{ neighbours(node, 'near', way, strength) | indent(2) }}
  RETURN collect(near) AS around{{ ', collect(%s) AS strengths' % strength if strength }}
}
{% if wants_degree %}
WITH *, {{ degree(node) if way else 'size(around)' }} AS degree
{% endif %}
{% if wants_volume %}
WITH *, {{ 'reduce(sum = 0.0, one IN strengths | CASE WHEN %s THEN sum + one ELSE sum END)' % counts('one') if strength else 'toFloat(size(around))' }} AS volume
{% endif %}
{{ lines }}
{% if strength %}
UNWIND range(0, size(around) - 1) AS place
WITH *, around[place] AS {{ other }}, strengths[place] AS {{ strength }}
WHERE {{ counts(strength) }}
{% else %}
UNWIND around AS {{ other }}
{% endif %}
{% else %}
{{ 'WITH *, %s AS degree' % degree(node) if wants_degree }}
{{ 'WITH *, toFloat(%s) AS volume' % degree(node, way) if wants_volume }}
{{ lines }}
{{ step(node, other, way, strength) }}
{% endif %}
{% endmacro %}
