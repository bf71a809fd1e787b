# Categorical networks with two to four categories a variable.
sampler: sample_discrete
density: 2.0
