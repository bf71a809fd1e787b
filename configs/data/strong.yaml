# As `linear`, with strong effects: many variables are then nearly functions of their parents.
sampler: sample_scm
density: 2.0
weights: [0.5, 2.0]
scale: standardize
