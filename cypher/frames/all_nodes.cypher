{# The id of every node on one side. #}
{{ scan('node', source_side) }}
WITH {{ id_of('node') }} AS answer
WHERE answer IS NOT NULL
RETURN answer
