// Short paths: friends of friends, and their friends, all count once.
// Formula: the number of paths of at most 3 links
// Use: A plain count that reaches further than common_neighbors.
// Source: Clauset, Moore and Newman (2008), Hierarchical structure and the prediction of missing links in networks
// Family: walks
// Traits: simple_paths
{% call walk(3, or_fewer=true) %}
WITH *, flow AS share
{% endcall %}
WITH *, flow AS score
