adapter: gies
distribution: gies
methods: [gies]
requirements: [
  gies==0.0.3, numpy==2.4.6,
]
