// Whether a network of this name exists, or has a job other than that on one load.
RETURN EXISTS { (:LinkpredNetwork {name: $network}) }
  OR EXISTS { (job:LinkpredJob {network: $network}) WHERE job.load <> $load }
