# An independent implementation, and our fastest peer.
adapter: andrey_core
distribution: andrey-core
methods: all
requirements: [
  andrey-core==0.10.0, annotated-doc==0.0.7, annotated-types==0.9.0, cloudpickle==3.1.3,
  formulaic==1.2.2, interface-meta==2.0.1, joblib==1.6.0, markdown-it-py==4.4.0, mdurl==0.1.2,
  narwhals==2.31.0, networkx==3.6.1, numpy==2.4.6, packaging==26.4, pandas==3.1.2, patsy==1.0.3,
  pydantic==2.14.4, pydantic-core==2.50.5, pygments==2.21.1, python-dateutil==4.0.0,
  pyyaml==6.0.5, rich==15.0.0, scikit-learn==1.9.1, scipy==1.17.1, shellingham==1.5.4,
  statsmodels==0.15.0, threadpoolctl==3.8.0, typer==0.34.0, typing-extensions==4.16.0,
  typing-inspection==0.4.5, tzdata==2026.6, wrapt==2.5.2,
]
