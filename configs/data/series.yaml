# Standardized stable VARs, with one link between series for each series.
sampler: sample_series
tau_max: 3
density: 2.0
scale: standardize
