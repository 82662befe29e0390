{# The features that judge a pair, for training and for serving. x is the end with fewer links, so
   they are the same whichever end is named first. Paths ignore direction. #}

{# Binds `name` to a map of what surrounds a node. Its `ring` of nodes two links away is for sparse
   regions, where little else is known, so it is not gathered for a busy node or through one. #}
{% macro bind_end(name, node) %}
CALL ({{ node }}) {
  {{ step(node, 'neighbour') | indent(2) }}
  WITH neighbour, {{ degree('neighbour') | indent(2) }} AS degree
  WITH collect(neighbour) AS around, collect(CASE WHEN degree <= 100{{ ' AND degree <= $maxDegree' if options.max_degree }} THEN [neighbour, degree] END) AS quiet,
    [coalesce(avg(degree), 0), coalesce(min(degree), 0), coalesce(max(degree), 0), coalesce(avg(1.0 / degree), 0)] AS degrees
  CALL ({{ node }}, around, quiet) {
    UNWIND CASE WHEN size(around) <= 50 THEN quiet END AS one
    WITH one[0] AS neighbour, one[1] AS degree
    {{ step('neighbour', 'beyond') | indent(4) }}
    WITH beyond, count(*) AS paths, sum({{ trust('neighbour') }} / degree) AS flow
    WHERE beyond <> {{ node }}
    RETURN collect([beyond, flow]) AS ring, sum(CASE WHEN beyond IN around THEN paths END) AS closed
  }
  // In a small island, long walks end at few nodes.
  CALL ({{ node }}) {
    WITH {{ node }} AS here
    {% for _ in range(7) %}
    {{ links('here', 'there', none) | indent(4) }}
    WITH DISTINCT there AS here LIMIT 50
    {% endfor %}
    RETURN count(*) AS region
  }
  {{ bind_activity('activity', node) | indent(2) }}
  RETURN {node: {{ node }}, around: around, degrees: degrees, ring: ring, region: region,{{ ' activity: activity,' if 'time' in recipe.groups }}
    clustering: {{ over('closed', 'size(quiet) * (size(around) - 1)') }}} AS {{ name }}
}
{% endmacro %}

CALL (source, {{ features_scope }}) {
  {% filter indent(2, first=true) %}
  {{- bind_end('sourceEnd', 'source') }}
{% if asked %}
UNWIND targets AS candidate
{% else %}
CALL (source, known) {
  {{ shortlist(few_ties=true) | indent(2) }}
  RETURN row[0] AS candidate
}
{% endif %}
{{ bind_end('candidateEnd', 'candidate') }}
WITH *, [size(sourceEnd.around), {{ id_of('source') }}] <= [size(candidateEnd.around), {{ id_of('candidate') }}] AS inOrder
WITH candidate, inOrder, CASE WHEN inOrder THEN sourceEnd ELSE candidateEnd END AS xEnd, CASE WHEN inOrder THEN candidateEnd ELSE sourceEnd END AS yEnd
WITH *, xEnd.node AS x, yEnd.node AS y, size(xEnd.around) AS xDegree, size(yEnd.around) AS yDegree, yEnd.around AS far
{{ 'WITH *, xEnd.activity AS xActivity, yEnd.activity AS yActivity' if 'time' in recipe.groups }}
// Two links: x - shared - y.
CALL (x, y, far) {
  {{ step('x', 'shared', none, 'first' if strong) | indent(2) }}
  {{ only('shared IN far', passable('shared') if options.max_degree) | indent(2) }}
  WITH *, {{ degree('shared') | indent(2) }} AS degree, {{ trust('shared') }} AS trust
  {% if strong %}
  CALL (shared, y) {
    {{ neighbours('shared', 'y', none, 'second', link='onward') | indent(4) }}
    RETURN CASE WHEN second > 0 THEN second ELSE 0.0 END AS second
  }
  {% endif %}
  WITH *, trust * {{ formula('resource_allocation', 'share') }} AS share
  RETURN sum(trust) AS common, sum(trust * {{ formula('adamic_adar', 'share') }}) AS adamicAdar, sum(share) AS allocation,
    coalesce(max(share), 0.0) AS rarest{{ ', %s AS strongTwo' % two_hop_sums.strongTwo if strong }}
}
// Three links: x - shared - relay - y. The same paths show how like y each `shared` is, and how like x each `relay`.
CALL (x, y, far, xDegree, yDegree) {
  {{ step('x', 'shared', none, 'first' if strong) | indent(2) }}
  {{ only('shared <> y', passable('shared') if options.max_degree) | indent(2) }}
  {{ step('shared', 'relay') | indent(2) }}
  {{ only('relay IN far', 'relay <> x', passable('relay') if options.max_degree) | indent(2) }}
  WITH shared,{{ ' first,' if strong }} collect(relay) AS relays
  WITH *, {{ degree('shared') | indent(2) }} AS degree, {{ trust('shared') }} AS trust
  WITH *, trust * {{ formula('cosine', 'score', total='size(relays)', sourceSize='yDegree', candidateSize='degree') }} AS back
  UNWIND relays AS relay
  WITH relay, sum(trust) AS common, sum({{ formula('l3', 'share', flow='trust') }}) AS reach, sum(trust * {{ formula('resource_allocation', 'share') }}) AS allocation,
    sum(back / size(relays)) AS backPart, max(back) AS back{{ ', sum(trust * sqrt(first / degree)) AS strongReach' if strong }}
  WITH *, {{ degree('relay') | indent(2) }} AS degree, {{ trust('relay') }} AS trust
  WITH *, trust * {{ formula('cosine', 'score', total='common', sourceSize='xDegree', candidateSize='degree') }} AS cosine
  RETURN sum(trust * common) AS paths, sum(trust * {{ formula('l3', 'share', flow='reach') }}) AS l3,
    sum(trust * {{ formula('three_step_walk', 'share', flow='allocation', volume='degree') }}) AS walk,
    {{ 'sum(trust * strongReach / sqrt(degree)) AS strongThree,' if strong }}
    sum(cosine) AS likeness, coalesce(max(cosine), 0.0) AS likest, sum(backPart) AS likenessBack, coalesce(max(back), 0.0) AS likestBack
}
// Four links: where the two rings meet.
CALL (xEnd, yEnd) {
  UNWIND xEnd.ring + yEnd.ring AS one
  WITH one[0] AS middle, count(*) AS rings, min(one[1]) * max(one[1]) AS flow
  WHERE rings = 2
  RETURN count(*) AS meetings, sum(flow / {{ degree('middle') | indent(2) }}) AS fourSteps
}
CALL (x, y) {
  {% set conditions = [
    'all(node IN nodes(path) WHERE node:%s)' % net.labels | names if shape.strangers,
    'all(link IN relationships(path) WHERE coalesce(%s <= $now, true))' % time_of('link') | trim if options.as_of is not none,
  ] | select | list %}
  MATCH path = shortestPath((x)-[:{{ shape.types | names }}*]-(y))
  {{ 'WHERE ' ~ conditions | join(' AND ') if conditions }}
  RETURN coalesce(1.0 / min(length(path)), 0.0) AS nearness
}
{{ bind_profile('profile', 'x') }}
{{ bind_directions('directions', 'profile', 'y') }}
{{ bind_attributes('attributes', 'profile', 'y') }}
{% set formulas = dict(shared_formulas,
  shortest_path='nearness',
  likeness_back='likenessBack',
  mean_likeness_back=over('likenessBack', 'xDegree'),
  greatest_likeness_back='likestBack',
  four_step_walk=over('fourSteps', 'xDegree * yDegree'),
  ring_overlap=over('meetings', 'sqrt(size(xEnd.ring) * size(yEnd.ring))'),
  x_is_source='toInteger(inOrder)',
) %}
{% for end in 'xy' %}
{% set _ = formulas.update({
  end ~ '_neighbor_degree': end ~ 'End.degrees[0]',
  end ~ '_least_neighbor_degree': end ~ 'End.degrees[1]',
  end ~ '_greatest_neighbor_degree': end ~ 'End.degrees[2]',
  end ~ '_neighbor_attention': end ~ 'End.degrees[3]',
  end ~ '_two_hop_nodes': 'size(%sEnd.ring)' % end,
  end ~ '_region': end ~ 'End.region',
  end ~ '_clustering': end ~ 'End.clustering',
}) %}
{% endfor %}
{{ return_features(formulas, '[x, y]') }}
  {% endfilter %}
}
