MATCH (job:LinkpredJob)
WHERE job.format <= $format
RETURN job.owner, job.network, job.load, job.labels
