CREATE (:LinkpredJob {
  format: $format, owner: $owner, network: $network, load: $load, labels: $labels, steps: 0
})
