// Each step of a job names its holder and number. So a step never counts twice, and a job
// that has been taken over for sweeping cannot go on.
MATCH (job:LinkpredJob {load: $load})
SET job.locked = true
REMOVE job.locked
WITH job
WHERE job.owner = $holder AND job.steps = coalesce($steps, job.steps)
SET job.steps = job.steps + 1, job.owner = $owner
RETURN job.load
