// Katz: every walk between two nodes counts, and each further link costs a factor of beta.
// Formula: Σ βˡ × walks of length l, up to --max-length
// Use: For sparse networks, where few pairs share a neighbour.
// Source: Katz (1953), A new status index derived from sociometric analysis
// Family: walks
{% call walk(options.max_length, or_fewer=true) %}
WITH *, $beta * flow AS share
{% endcall %}
WITH *, flow AS score
