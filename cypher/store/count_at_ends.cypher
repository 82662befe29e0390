// Each is read in constant time, and neither is below the number that join the two labels.
RETURN COUNT { (:{{ label | name }})-[:{{ type | name }}]->() },
  COUNT { ()-[:{{ type | name }}]->(:{{ target_label | name }}) }
