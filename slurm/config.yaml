# `snakemake --profile slurm`. docs/cluster.md explains each choice.

# If your cluster has no default account or partition, uncomment these lines and fill them in.
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition

# On a cluster without accounting, where `sacct` fails, uncomment this.
# slurm-no-account: true

executor: slurm
jobs: 100
local-cores: 2
software-deployment-method: conda
retries: 2 # Each retry doubles a job's memory and time.
rerun-incomplete: true
latency-wait: 60
slurm-status-command: squeue # Through sacct, the executor never notices a cancelled job.
slurm-init-seconds-before-status-checks: 10
