SHOW RANGE INDEXES YIELD labelsOrTypes, properties, state, entityType
WHERE entityType = 'NODE'
RETURN labelsOrTypes[0] AS label, properties, state
