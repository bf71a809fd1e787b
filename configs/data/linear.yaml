# Standardized linear Gaussian models on Erdos-Renyi graphs.
sampler: sample_scm
density: 2.0
weights: [0.3, 1.0]
scale: standardize
