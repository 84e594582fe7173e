#!/usr/bin/env bash
# Runs a study as a Slurm job array, with a job that then merges the shards.
#
#     submit.sh FOLDER SHARDS COMMAND...
#     submit.sh study 32 banditcheck reproduce all
#
# Run the same line again to resume: only the missing shards are submitted. It prints the id of the
# merge job, which writes FOLDER/result.json and FOLDER/report/.
set -euo pipefail

if [[ $# -lt 4 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 FOLDER SHARDS banditcheck verify|simulate|reproduce [ARGUMENT...]" >&2
    exit 2
fi
here=$(dirname -- "$0") folder=$1 count=$2
shift 2
mkdir -p -- "$folder/logs"
folder=$(realpath -- "$folder")

# Shards that another study left here would pass for this one's.
study=$(printf '%q ' "$count" "$@")
if [[ -e $folder/study && $(<"$folder/study") != "$study" ]]; then
    echo "error: $folder holds another study: $(<"$folder/study")" >&2
    exit 2
fi
printf '%s\n' "$study" >"$folder/.study"
mv -- "$folder/.study" "$folder/study"

missing=
for ((index = 0; index < count; index++)); do
    [[ -e $folder/shard-$index.json ]] || missing+=,$index
done

# In the name of a log, Slurm gives % a meaning.
logs=${folder//%/%%}/logs
after=()
if [[ $missing ]]; then
    array=$(sbatch --parsable --array="${missing#,}" --output="$logs/shard-%a.log" \
        "$here/shard.sbatch" "$folder" "$count" "$@")
    # The merge runs however the shards end, so that it can name those that are missing.
    after=(--dependency="afterany:${array%%;*}")
fi
sbatch --parsable ${after[@]+"${after[@]}"} --output="$logs/merge.log" \
    "$here/merge.sbatch" "$folder" "$1"
