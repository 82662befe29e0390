// Preferential attachment: the well-linked attract more links, wherever they are.
// Formula: d(x) d(y)
// Use: As a baseline, and for networks that grow around hubs.
// Source: Barabási and others (2002), Evolution of the social network of scientific collaborations
// Family: degrees
{{ bind_size('sourceSize', 'source', ways.first) }}
CALL (*) {
  {{ everyone() | indent(2) }}
  RETURN candidate
}
{{ bind_size('candidateSize', 'candidate', ways.back) }}
WITH *, 1.0 * sourceSize * candidateSize AS score
{{ 'WITH *, [[sourceSize, source], [candidateSize, candidate]] AS evidence' if evidence }}
