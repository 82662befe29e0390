{# Those for whom $node shares a neighbour: the only nodes that a two-hop metric can suggest it to. #}
{{ find('node', '$node', source_side) }}
{{ step('node', 'shared', ways.back) }}
{{ only(passable('shared') if options.max_degree) }}
{{ links('shared', 'other', ways.home) }}
WITH DISTINCT node, other
WHERE other <> node AND other:{{ net.label_of(candidate_side) | name }} AND {{ id_of('other') }} IS NOT NULL
RETURN {{ id_of('other') }} AS answer
