{# The features that rank the candidates y of a source x, for training and for serving. #}
CALL (source, {{ features_scope }}) {
  {% filter indent(2, first=true) %}
  {{- bind_activity('xActivity', 'source') }}
{{ bind_profile('profile', 'source') }}
{{ shortlist() }}
WITH *, row[0] AS candidate, sourceDegree AS xDegree
{%- for name in sums %}, {{ summed(name) }} AS {{ name }}{% endfor %}

WITH *, {{ degree('candidate', ways.back) }} AS yDegree
{{ bind_activity('yActivity', 'candidate') }}
{{ bind_directions('directions', 'profile', 'candidate') }}
{{ bind_attributes('attributes', 'profile', 'candidate') }}
{{ return_features(dict(shared_formulas,
  x_clustering=over('closed', 'xDegree * (xDegree - 1)'),
  x_neighbor_degree=over('onward', 'xDegree'),
  x_two_hop_nodes='size(relays)',
  close_likeness='closeLikeness',
  circle='circle',
  mean_circle=over('circle', 'common'),
  common_neighbors_to_best=over('common', 'commonBest'),
  resource_allocation_to_best=over('allocation', 'allocationBest'),
  three_hop_paths_to_best=over('paths', 'pathsBest'),
  l3_to_best=over('l3', 'l3Best'),
  three_step_walk_to_best=over('walk', 'walkBest'),
  likeness_to_best=over('likeness', 'likenessBest'),
  close_likeness_to_best=over('closeLikeness', 'closeLikenessBest'),
  greatest_likeness_to_best=over('likest', 'likestBest'),
  strong_two_hops_to_best=over('strongTwo', 'strongTwoBest'),
  strong_three_hops_to_best=over('strongThree', 'strongThreeBest'),
  strong_second_link=over('strongSecond', 'strongSecondBest'),
  strong_third_link=over('strongThird', 'strongThirdBest'),
  mean_third_link=over('strongThird', 'l3'),
), '[source, candidate]') }}
  {% endfilter %}
}
