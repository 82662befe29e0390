// Rooted PageRank: where a random walker that keeps returning to x spends its time.
// Formula: Σ r (1 − r)ˡ × the chance that l random steps end at y, up to --max-length
// Use: For sparse networks with hubs, whose many walks would swamp katz.
// Source: Liben-Nowell and Kleinberg (2007), The link-prediction problem for social networks
// Family: walks
{% call walk(options.max_length, or_fewer=true) %}
WITH *, (1.0 - $restart) * flow / volume AS share
{% endcall %}
WITH *, $restart * flow AS score
