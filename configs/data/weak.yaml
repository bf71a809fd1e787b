# As `linear`, with effects that a few hundred rows can barely show.
sampler: sample_scm
density: 2.0
weights: [0.1, 0.5]
scale: standardize
