// Shared attributes: those who share a rare attribute come first.
// Formula: Σ 1 / d(z) over shared attributes z
// Family: neighbours
// Traits: attributes_only
{% include 'metrics/resource_allocation.cypher' %}
