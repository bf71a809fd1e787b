# As `linear`, with uniform noise, which identifies the DAG.
sampler: sample_scm
density: 2.0
weights: [0.3, 1.0]
noise: uniform
scale: standardize
