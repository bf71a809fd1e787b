adapter: flopsearch
distribution: flopsearch
methods: [boss]
requirements: [
  flopsearch==0.3.0, numpy==2.4.6,
]
