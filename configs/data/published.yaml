# A bundled data set or network. Each case gives its `name`.
sampler: load_dataset
