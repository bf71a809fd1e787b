# As `strong`, on the raw scale, where variances give the causal order away.
sampler: sample_scm
density: 2.0
weights: [0.5, 2.0]
scale: raw
