#!/usr/bin/env bash
# One task of the array that submit.sh starts. Set the resources of a shard here.
#SBATCH --job-name=banditcheck-shard
#SBATCH --cpus-per-task=1
set -euo pipefail

folder=$1 count=$2 index=$SLURM_ARRAY_TASK_ID
shift 2
exec "$@" --shard "$index/$count" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --output "$folder/shard-$index.json"
