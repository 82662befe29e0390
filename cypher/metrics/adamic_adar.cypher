// Adamic-Adar: a shared neighbour counts for a little less the more links it has.
// Formula: Σ 1 / ln d(z)
// Use: Like resource_allocation, when hubs should still count for something.
// Source: Adamic and Adar (2003), Friends and neighbors on the Web
// Family: neighbours
// Traits: symmetric_sum
{% call through_shared_neighbours() %}
WITH *, 1.0 / log(degree) AS share
{% endcall %}
WITH candidate, {{ sum_over_paths('share') }} AS score
