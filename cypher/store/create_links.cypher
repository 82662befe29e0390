{% include 'store/each_pair.cypher' %}
CREATE (source)-[:{{ type | name }} { {%- for key in keys %}{{ key }}: ${{ key }}[row]{{ ', ' if not loop.last }}{% endfor -%} }]->(target)
