// Each step of a job names its owner and number. So a step never counts twice, and a job
// that has been taken over for sweeping cannot go on.
MATCH (job:LinkpredJob {load: $load})
SET job.locked = true
REMOVE job.locked
WITH job
WHERE job.owner = $owner AND job.batches = coalesce($batches, job.batches)
SET job.batches = job.batches + 1, job += $change
RETURN job.load
