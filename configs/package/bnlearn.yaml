# R's bnlearn. Its fits are skipped where Rscript, or the package, is not installed.
command:
  [Rscript, "{adapters}/bnlearn.R", "{data}", "{graph}", "{seconds}", "{method}",
   "{score_func=local_score_BIC}", "{lambda_value=1}", "{categorical=[]}"]
methods: [hc, tabu]
