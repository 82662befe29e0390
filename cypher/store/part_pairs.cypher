{% include 'store/each_relationship.cypher' %}
DELETE link
