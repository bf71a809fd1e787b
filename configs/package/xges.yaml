adapter: xges
distribution: xges
methods: [xges]
python: ">=3.11,<3.13" # It needs NumPy 1.26.
requirements: [
  xges==0.1.6, llvmlite==0.42.0, numba==0.59.1, numpy==1.26.4, sortedcontainers==2.4.0,
]
