// Each node's outgoing relationships as parallel lists, which cross to the client fastest.
{{ scan('node', side) }}
MATCH (node)-[link:{{ types | names }}]->(other)
WITH node, collect(link) AS links
RETURN id(node), [link IN links | id(endNode(link))], {{ '[link IN links | type(link)]' if types | length > 1 else 'null' }},
  [link IN links | {{ ('coalesce(link.times, %s)' if not net.attached else '%s') % time_of('link') if net.time else 'null' }}],
  [link IN links | {{ ('coalesce(link.weights, %s)' if not net.attached else '%s') % weight_of('link') }}]
