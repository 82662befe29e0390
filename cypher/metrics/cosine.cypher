// Cosine: shared neighbours, against the geometric mean of the two degrees.
// Formula: |N(x) ∩ N(y)| / √(d(x) d(y))
// Use: Like jaccard, but kinder to pairs of unequal size; the usual choice for similar products.
// Source: Salton and McGill (1983), Introduction to Modern Information Retrieval
// Family: neighbours
{{ through_shared_neighbours() }}
{% call with_sizes(total='first * second', overlap='first * first', power=2,
  at_most='sqrt(1.0 * overlap / sourceSize)') %}
{{ only(counts('sourceSize'), counts('candidateSize')) if options.strengths }}
WITH *, total / (sqrt(sourceSize) * sqrt(candidateSize)) AS score
{% endcall %}
