adapter: pgmpy
distribution: pgmpy
methods: [hc]
requirements: [
  pgmpy==1.1.2, anyio==4.17.0, click==8.5.1, cloudpickle==3.1.3, filelock==4.7.0,
  formulaic==1.2.2, fsspec==2026.9.0, h11==0.16.0, hf-xet==1.8.2, httpcore2==2.18.4,
  httpx2==2.18.4, huggingface-hub==2.9.0, idna==3.22, interface-meta==2.0.1, joblib==1.6.0,
  narwhals==2.31.0, networkx==3.6.1, numpy==2.4.6, opt-einsum==3.4.0, packaging==26.4,
  pandas==3.1.2, patsy==1.0.3, pyparsing==3.3.4, python-dateutil==4.0.0, pyyaml==6.0.5,
  scikit-base==1.2.2, scikit-learn==1.9.1, scipy==1.17.1, statsmodels==0.15.0,
  threadpoolctl==3.8.0, tqdm==4.70.2, truststore==0.10.5, typing-extensions==4.16.0,
  tzdata==2026.6, wrapt==2.5.2,
]
