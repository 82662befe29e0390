// Three-step walk: what people who chose like you also chose.
// Formula: the chance that 3 random steps from x end at y, over d(y)^p
// Use: The default for two-mode networks; raise --popularity-penalty for less obvious picks.
// Source: Christoffel and others (2015), Blockbusters and wallflowers
// Family: walks
// Traits: odd_hops
{% call walk(3) %}
WITH *, flow / volume AS share
{% endcall %}
WITH *, flow{{ ' / %s ^ $popularityPenalty' % degree('candidate', ways.back) if options.popularity_penalty }} AS score
