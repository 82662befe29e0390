// Cosine: shared neighbours, against the geometric mean of the two degrees.
// Formula: |N(x) ∩ N(y)| / √(d(x) d(y))
// Use: Like jaccard, but kinder to pairs of unequal size; the usual choice for similar products.
// Source: Salton and McGill (1983), Introduction to Modern Information Retrieval
// Family: neighbours
{{ through_shared_neighbours() }}
WITH candidate, {{ sum_over_paths('1.0') }} AS total,
  {{ 'sum(first * first)' if options.strengths else 'count(*)' }} AS overlap
{% call with_sizes(at_most='sqrt(1.0 * overlap / sourceSize)', power=2) %}
WITH *, total / (sqrt(sourceSize) * sqrt(candidateSize)) AS score
{% endcall %}
