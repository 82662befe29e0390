// Hierarchy: nodes form groups within groups, and link as often as the rest of their group does.
// Formula: the mean link probability over sampled hierarchical random graphs
// Use: For small, sparse networks in layers, such as food webs; run `train --metric hierarchy` first.
// Source: Clauset, Moore and Newman (2008), Hierarchical structure and the prediction of missing links in networks
// Family: model
{% set places = ['range(0, sources - 1)', 'range(sources, size(ids) - 1)'] %}
CALL (source{{ ', targets' if asked }}) {
  {{ model_arrays('hierarchy', ['ids', 'sources', 'leaf', 'slot', 'start', 'stop', 'probability']) | indent(2) }}
  WITH *, {{ id_of('source') }} AS ownId, size(ids) AS nodes, size(leaf) / size(ids) AS samples
  UNWIND [place IN {{ places[source_side] }} WHERE ids[place] = ownId] AS own
  {% if asked %}
  WITH *, [target IN targets | {{ id_of('target') }}] AS targetIds
  WITH *, [place IN range(0, nodes - 1) | ids[place] IN targetIds] AS sought
  {% endif %}
  // Each dendrogram is a row of leaves. The fork at slot k joins start[k]..k to k..stop[k].
  UNWIND range(0, size(leaf) - 1, nodes) AS first
  WITH *, slot[first + own] AS at
  UNWIND [k IN range(first + 1, first + nodes - 1) WHERE start[k] <= at < stop[k] AND probability[k] > 0] AS fork
  UNWIND CASE WHEN at < fork THEN leaf[fork..stop[fork]] ELSE leaf[start[fork]..fork] END AS other
  {{ only('sought[other]' if asked, ('other >= sources' if candidate_side else 'other < sources') if net.two_mode) | indent(2) }}
  {% if evidence %}
  // The groups in which the two meet, in classes of size: up to 4 nodes, up to 16, and so on.
  WITH ids[other] AS otherId, samples, stop[fork] - start[fork] AS members, probability[fork] AS chance
  WITH otherId, samples, ceil(log(members - 0.5) / log(4)) AS class,
    min(members) AS least, max(members) AS most, count(*) AS met, avg(chance) AS chance
  RETURN otherId, sum(chance * met / samples) AS score, collect([
    chance * met / samples,
    'a group of ' + least + CASE WHEN most > least THEN ' to ' + most ELSE '' END + ' nodes',
    'where they meet in ' + met + ' of ' + samples + ' dendrograms; ' + round(100 * chance, 1) + '% of such pairs link'
  ]) AS evidence
  {% else %}
  RETURN ids[other] AS otherId, sum(probability[fork] / samples) AS score
  {% endif %}
}
{{ find('candidate', 'otherId', candidate_side) }}
