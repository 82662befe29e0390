{# Ids and names that could be meant by $text: those that hold it first, then those near its length. #}
{{ scan('node', source_side) }}
WITH {{ id_of('node') }} AS id, {{ name_of('node') }} AS name
LIMIT 1000000
WITH id, name, [text IN [id, name] WHERE text IS NOT NULL | toLower(text)] AS texts
WHERE id IS NOT NULL
RETURN [id, name] AS answer
ORDER BY any(text IN texts WHERE text CONTAINS $text) DESC,
  any(text IN texts WHERE text STARTS WITH left($text, 3) OR text ENDS WITH right($text, 3)) DESC,
  abs(size(id) - size($text))
LIMIT 2000
