// The kinds of value that a relationship property holds, with the range of each.
MATCH (:{{ net.label | name }})-[link:{{ net.types | names }}]-(:{{ net.label_of(1) | name }})
WITH link.{{ property | name }} AS value
WHERE value IS NOT NULL
RETURN CASE
    WHEN value IS :: INTEGER | FLOAT THEN 'number'
    WHEN value IS :: DATE | LOCAL DATETIME | ZONED DATETIME THEN 'temporal'
    WHEN value IS :: STRING AND value =~ '\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d.*)?' THEN 'text'
    ELSE 'other'
  END AS kind,
  min(value), max(value), min(CASE WHEN value IS :: FLOAT THEN value = floor(value) ELSE true END)
