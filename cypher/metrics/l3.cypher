// L3: nodes link to what their look-alikes link to, so walks of three links count.
// Formula: Σ 1 / √(d(u) d(v)) over walks x–u–v–y
// Use: Where opposites link: proteins, food webs, buyers and sellers.
// Source: Kovács and others (2019), Network-based prediction of protein interactions
// Family: walks
// Traits: odd_hops
{% call walk(3, from_hop=2) %}
WITH *, flow / sqrt(degree) AS share
{% endcall %}
WITH *, flow AS score
