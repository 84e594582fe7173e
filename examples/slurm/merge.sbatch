#!/usr/bin/env bash
# The job that submit.sh starts once the array has ended. It exits as one unsharded run would.
#SBATCH --job-name=banditcheck-merge
#SBATCH --cpus-per-task=1
set -euo pipefail

folder=$1 program=$2
exec "$program" merge "$folder"/shard-*.json --threads 1 --format json \
    --output "$folder/result.json" --report "$folder/report"
