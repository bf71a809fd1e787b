# Submits each study's jobs to Slurm. The run's folder, the harness's environment and its cache
# must be on a file system that the nodes share. sbatch reads SBATCH_PARTITION, SBATCH_ACCOUNT and
# SBATCH_TIMELIMIT from the environment; for more, copy this folder and pass it to --profile.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  sbatch --parsable --nodes=1 --cpus-per-task=2 {resources.placement}
  --job-name=andrey-{rule} --output=logs/slurm-%j.log
cluster-generic-status-cmd: sh -c 'squeue --noheader --states=all --format=%T --jobs="${0%%;*}" 2>/dev/null | grep -qE "FAILED|CANCELLED|TIMEOUT|OUT_OF_MEMORY|DEADLINE|PREEMPTED|_FAIL" && echo failed || { squeue --noheader --jobs="${0%%;*}" 2>/dev/null | grep -q . && echo running || echo success; }'
cluster-generic-cancel-cmd: scancel
jobs: 32
cores: 2
local-cores: 2
latency-wait: 60
seconds-between-status-checks: 2
default-resources:
  placement: "'--ntasks=1'"
set-resources:
  fits:
    placement: "'--exclusive'" # Timed jobs have their node to themselves.
