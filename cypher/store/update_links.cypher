// Planned afresh, for the reason given in each_relationship.cypher.
CYPHER replan=force
UNWIND $changes AS change
MATCH ()-[link]->()
WHERE elementId(link) = change[0]
SET link += change[1]
