{% if lock %}
// Writers take turns: setting a property locks the description until the transaction ends.
{{ 'MERGE' if lock == 'name' else 'MATCH' }} (network:LinkpredNetwork {name: $network})
SET network.locked = true
REMOVE network.locked
{% else %}
MATCH (network:LinkpredNetwork {name: $network})
{% endif %}
RETURN properties(network)
