title: Published networks and real tables
description: Data that no simulator of ours shaped, with each package at its defaults.

packages: [andrey, andrey-core]

studies:
  pc:
    title: PC at the defaults
    method: pc
    at_defaults: true
    data: published
    cases:
      - {name: asia, n: 2000}
      - {name: child, n: 2000}
      - {name: alarm, n: 2000}
      - {name: ecoli70, n: 2000}
      - {name: hepar2, n: 2000}
      - {name: andes, n: 2000}
      - {name: sachs}
      - {name: wine}
      - {name: diabetes}
      - {name: breast_cancer}
  ges:
    title: GES at the defaults
    method: ges
    at_defaults: true
    data: published
    cases: ${studies.pc.cases}
