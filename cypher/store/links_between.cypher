{% include 'store/each_relationship.cypher' %}
RETURN collect([row, elementId(link), type(link), startNode(link) = source, properties(link)])
