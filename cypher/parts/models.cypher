{# How a query reads a trained model. #}

{# Binds each of a model's stored arrays to a variable of the same name. #}
{% macro model_arrays(metric, names) %}
{% if net.in_database %}
CALL () {
  MATCH (model:LinkpredModel {network: $network, metric: '{{ metric }}'})
  RETURN {% for name in names %}model.{{ name }} AS {{ name }}{{ ', ' if not loop.last }}{% endfor %}

}
{% else %}
WITH *{% for name in names %}, $model.{{ name }} AS {{ name }}{% endfor %}

{% endif %}
{% endmacro %}
