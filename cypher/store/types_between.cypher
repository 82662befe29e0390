MATCH (:{{ label | name }})-[link]-(:{{ target_label | name }})
RETURN DISTINCT type(link)
