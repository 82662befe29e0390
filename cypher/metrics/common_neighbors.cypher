// Common neighbours: the more friends two people share, the likelier they are to link.
// Formula: the number of shared neighbours z
// Use: A count that anyone can check; it favours well-linked nodes.
// Source: Newman (2001), Clustering and preferential attachment in growing networks
// Family: neighbours
// Traits: symmetric_sum
{{ through_shared_neighbours() }}
WITH candidate, {{ count_paths() }} AS score
