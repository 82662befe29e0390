// Jaccard: the fraction of two nodes' neighbours that they have in common.
// Formula: |N(x) ∩ N(y)| / |N(x) ∪ N(y)|
// Use: To find nodes that are alike, however few links they have.
// Source: Jaccard (1901); Liben-Nowell and Kleinberg (2007), The link-prediction problem for social networks
// Family: neighbours
{% set smaller = 'CASE WHEN first < second THEN first ELSE second END' if options.strengths else '1.0' %}
{{ through_shared_neighbours() }}
{% call with_sizes(total=smaller, overlap=smaller, at_most='1.0 * overlap / sourceSize') %}
{# A hub that is ignored as evidence is still in the union only once. #}
{{ bind_sum_over_hubs('hubs', smaller) if options.max_degree }}
WITH *, total / (sourceSize + candidateSize - overlap{{ ' - hubs' if options.max_degree }}) AS score
{% endcall %}
