#!/usr/bin/env bash
# Runs the job array on a one-node Slurm.
set -euo pipefail

as_root=()
[[ $(id -u) == 0 ]] || as_root=(sudo)
"${as_root[@]}" tests/slurm/one-node.sh target/debug/banditcheck
