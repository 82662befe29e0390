UNWIND $changes AS change
MATCH ()-[link]->()
WHERE elementId(link) = change[0]
SET link += change[1]
