MATCH (job:LinkpredJob {load: $load, owner: $owner})
DELETE job
