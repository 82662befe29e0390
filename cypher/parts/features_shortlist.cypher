{# What lies within three links of `source`, and which of it is worth a model's time.
   Walks are source - shared - relay - node. `recipe` says what a model uses besides the links. #}

{% set strong = 'strength' in recipe.groups %}

{# What is summed for each node two links away, and three. #}
{% set two_hop_sums = {
  'common': 'sum(trust)',
  'adamicAdar': 'sum(logShare)',
  'allocation': 'sum(share)',
  'rarest': 'max(share)',
  'reach': 'sum(rootShare)',
} %}
{% set three_hop_sums = {
  'paths': 'sum(pathsShare)',
  'l3': 'sum(l3Share)',
  'walk': 'sum(walkShare)',
  'likeness': 'sum(cosine)',
  'closeLikeness': 'sum(cube)',
  'likest': 'max(cosine)',
  'circle': 'sum(circleShare)',
} %}
{% if strong %}
{% set two_hop_sums = dict(two_hop_sums, strongTwo='sum(share * sqrt(first * second))', strongSecond='sum(share * sqrt(second))') %}
{% set three_hop_sums = dict(three_hop_sums, strongThree='sum(strongShare * sqrt(third))', strongThird='sum(l3Share * sqrt(third))') %}
{% endif %}
{% set sums = two_hop_sums | list + three_hop_sums | list %}
{# These are also given as a fraction of their greatest value among the source's non-neighbours. #}
{% set compared = sums | reject('in', ['adamicAdar', 'rarest', 'reach', 'circle']) | list %}

{# A sum in a `row` of the form [node, two-hop sums, three-hop sums, shared attributes]. #}
{% macro summed(name) %}
{% set hops = two_hop_sums if name in two_hop_sums else three_hop_sums %}
row[{{ 1 if name in two_hop_sums else 2 }}][{{ (hops | list).index(name) }}]
{%- endmacro %}

{# The least value among the best `count` of `rows`. Sorting the rows instead would be charged, for
   each of them, for the memory of every list in scope. #}
{% macro bar(value, count, rows) %}
percentileDisc({{ value }}, CASE WHEN size({{ rows }}) > {{ count }} THEN 1 - ({{ count }} - 0.5) / size({{ rows }}) ELSE 0.0 END) * 0.999999999999
{%- endmacro %}

{# Binds `relays`: a row of [node, sums, degree, l3's share] for each node two links away. #}
{% macro two_hops() %}
CALL (source) {
  {{ step('source', 'shared', ways.first, 'first' if strong) | indent(2) }}
  {{ only(passable('shared') if options.max_degree) | indent(2) }}
  {% filter indent(2, first=true) %}
  {% call pass_through('shared', 'relay', ways.second, 'second' if strong) %}
WITH *, {{ trust('shared') }} AS trust
WITH *, trust * {{ formula('resource_allocation', 'share') }} AS share, trust * {{ formula('adamic_adar', 'share') }} AS logShare,
  {{ formula('l3', 'share', flow='trust') }} AS rootShare
  {% endcall %}
  {% endfilter %}
  WITH relay, [{{ two_hop_sums.values() | join(', ') }}] AS sums
  WHERE relay <> source
  WITH relay, sums, {{ degree('relay') | indent(2) }} AS degree
  RETURN collect([relay, sums, degree, {{ formula('l3', 'share', flow='sums[%d]' % sums.index('reach')) }}]) AS relays
}
{% endmacro %}

{# For a subquery: each `node` that is one link on from the best relays, with its `three` hop sums. #}
{% macro three_hops() %}
UNWIND relays AS row
WITH row
WHERE row[3] >= relayBar{{ ' AND row[3] > 0' if net.trusts }}
WITH row, row[0] AS relay, row[2] AS degree
{{ only(passable('relay') if options.max_degree) }}
WITH *, {{ trust('relay') }} AS trust
WITH *, trust * {{ formula('cosine', 'score', total=summed('common'), sourceSize='sourceDegree', candidateSize='degree') }} AS cosine
WITH relay, cosine, cosine ^ 3 AS cube, trust * {{ summed('common') }} AS pathsShare, trust * row[3] AS l3Share,
  trust * {{ formula('three_step_walk', 'share', flow=summed('allocation'), volume='degree') }} AS walkShare,
  {{ 'trust * %s / sqrt(degree) AS strongShare,' % summed('strongTwo') if strong }}
  CASE WHEN relay IN linked THEN cosine ELSE 0.0 END AS circleShare
{{ step('relay', 'node', ways.first, 'third' if strong) }}
WITH node, [{{ three_hop_sums.values() | join(', ') }}] AS three
{% endmacro %}

{# Continues the row once for each candidate's `row`: the targets if asked, else the shortlist.
   Nothing in a row depends on who else is wanted, so a pair always has the same features.
   Thousands of a hub's neighbours can tie for the last place; `few_ties` takes only some. #}
{% macro shortlist(few_ties=false) %}
{% set sampled = frame == 'features' %}
{% set imports = 'source, sourceDegree, linked, relays, relayBar, ' ~ features_scope %}
WITH *, {{ neighbour_list('source', ways.first) }} AS linked
WITH *, size(linked) AS sourceDegree
{{ two_hops() }}
CALL (relays, linked) {
  UNWIND relays AS row
  RETURN {{ bar('row[3]', 100, 'relays') }} AS relayBar,
    sum({{ summed('common') }}) AS onward, sum(CASE WHEN row[0] IN linked THEN {{ summed('common') }} END) AS closed
}
CALL ({{ imports }}) {
  CALL ({{ imports }}) {
    {{ three_hops() | indent(4) }}
    RETURN node, null AS two, three, null AS alike
    {% if source_side == candidate_side %}
    UNION ALL
    UNWIND relays AS row
    RETURN row[0] AS node, row[1] AS two, null AS three, null AS alike
    {% endif %}
    {% if recipe.attributes and not asked %}
    UNION ALL
    MATCH (source)-[:LINKPRED_HAS]->(value)
    WITH value, COUNT { (value)<-[:LINKPRED_HAS]-() } AS holders
    WHERE holders <= 2000
    MATCH (value)<-[:LINKPRED_HAS]-(node)
    WITH node, sum(1.0 / holders) AS alike
    RETURN node, null AS two, null AS three, alike
    {% endif %}
    {% if asked or sampled or options.exact %}
    UNION ALL
    {{ ('UNWIND targets AS node' if asked or sampled else scan('node', candidate_side)) | indent(4) }}
    RETURN node, null AS two, null AS three, null AS alike
    {% endif %}
  }
  WITH node, max(two) AS two, max(three) AS three, max(alike) AS alike
  WITH node, node <> source AND NOT node IN linked AS open,
    [node, coalesce(two, {{ [0.0] * two_hop_sums | length }}), coalesce(three, {{ [0.0] * three_hop_sums | length }}), alike] AS row
  RETURN collect(CASE WHEN {{ wanted('node') }} THEN row END) AS reached,
  {% for name in compared %}
    max(CASE WHEN open THEN {{ summed(name) }} END) AS {{ name }}Best{{ ',' if not loop.last }}
  {% endfor %}
}
{% if asked or (options.exact and not sampled) %}
UNWIND reached AS row
{% else %}
{% set more = 'CASE WHEN $top > %d THEN $top ELSE %d END' %}
{% set ways_in = [(summed('paths'), 20), (summed('l3'), more % (60, 60) if source_side == candidate_side else more % (100, 100))]
  + [(summed('allocation') ~ ' + 1e-6 * ' ~ summed('l3'), more % (70, 70))] * (source_side == candidate_side)
  + ([(summed('strongThird'), 50)] if strong else [])
  + ([('coalesce(row[3], 0.0)', 40)] if recipe.attributes else []) %}
// The shortlist: the best few by each of these measures, with any that tie with the last.
CALL (reached) {
  UNWIND reached AS row
  RETURN [
  {% for value, count in ways_in %}
    {{ bar(value, count, 'reached') }}{{ ',' if not loop.last }}
  {% endfor %}
  ] AS bars
}
UNWIND reached AS row
WITH *
WHERE {{ 'row[0] IN targets OR ' if sampled }}
{%- for value, _ in ways_in %}{{ value }} > bars[{{ loop.index0 }}]{{ '\n  OR ' if not loop.last }}{% endfor %}

{% if few_ties %}
WITH {% for value, _ in ways_in %}{{ value }} > bars[{{ loop.index0 }}] * 1.000000001{{ '\n  OR ' if not loop.last }}{% endfor %} AS clear, collect(row) AS rows
UNWIND CASE WHEN clear THEN rows ELSE rows[..100 + $top] END AS row
{% endif %}
{% endif %}
{% endmacro %}
