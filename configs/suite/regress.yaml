title: Regression check
description: Every method, on a small table where the front door dominates and a large one.

seeds: 4
checks: {kinds: [], seeds: 2}

studies:
  pc:
    title: PC
    method: pc
    data: linear
    cases: [{d: 20, n: 300, density: 4}, {d: 200, n: 2000, density: 4}]
  ges:
    title: GES
    method: ges
    data: linear
    cases: ${studies.pc.cases}
  direct_lingam:
    title: DirectLiNGAM
    method: direct_lingam
    kind: dag
    data: uniform
    cases: [{d: 10, n: 300, density: 4}, {d: 40, n: 2000, density: 4}]
  pcmci:
    title: PCMCI
    method: pcmci
    kind: temporal
    data: series
    settings: {tau_max: 3}
    cases: [{d: 6, n: 300, density: 4}, {d: 50, n: 2000, density: 4}]
