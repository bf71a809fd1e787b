# Conditional linear Gaussian networks, half of whose variables are categorical.
sampler: sample_mixed
density: 2.0
