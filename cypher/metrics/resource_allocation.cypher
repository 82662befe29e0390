// Resource allocation: a shared neighbour counts for less the more links it has.
// Formula: Σ 1 / d(z)
// Use: The best first choice for social and co-author networks.
// Source: Zhou, Lü and Zhang (2009), Predicting missing links via local information
// Family: neighbours
// Traits: symmetric_sum
{% call through_shared_neighbours() %}
WITH *, 1.0 / degree AS share
{% endcall %}
WITH candidate, {{ sum_over_paths('share') }} AS score
