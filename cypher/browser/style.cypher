{# A Browser command. Left to itself, Browser may colour the nodes like the suggestions. #}
:style
node {
  diameter: 50px; font-size: 10px; border-width: 2px;
  color: #999999; border-color: #555555; text-color-internal: #1A1A1A;
}
{# A style sheet has no way to quote a name. #}
{% for side in net.sides | list + ([2] if net.attributes else []) %}
{% set label, caption = net.label_of(side), 'name' if net.named or not net.attached else net.key_of(side) %}
{% if label | name == label and caption | name == caption %}
node.{{ label }} {
  color: {{ ['#56B4E9', '#F0E442', '#7FCEB9'][side] }}; border-color: #555555; text-color-internal: #1A1A1A;
  caption: "{{ '{%s}' % caption }}";
}
{% endif %}
{% endfor %}
relationship {
  color: #999999; shaft-width: 1px; font-size: 8px; padding: 3px; caption: "<type>";
  text-color-external: #1A1A1A; text-color-internal: #FFFFFF;
}
relationship.LINKPRED_SUGGESTS {
  color: #D55E00; shaft-width: 5px; caption: "{rank}";
}
