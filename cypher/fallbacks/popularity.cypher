// Popularity: the best-linked nodes, for a node that nothing else is known about.
// Formula: d(y)
// Family: degrees
{{ everyone() }}
WITH candidate, 1.0 * {{ degree('candidate', ways.back) }} AS score
