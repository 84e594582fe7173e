#!/usr/bin/env bash
# Gates the reference policies against their baselines, then checks the Python package, and the
# gate on real libraries. With --save, it records the baselines anew and stops.
set -euo pipefail
export BANDITCHECK="$PWD/target/debug/banditcheck"

gate() {
    local policy=$1 baseline=tests/gate/baselines/$1.json
    shift
    if [[ $mode == --save ]]; then
        "$BANDITCHECK" gate --policy "$policy" --effort quick --save-baseline "$baseline" "$@"
    else
        "$BANDITCHECK" gate --policy "$policy" --baseline "$baseline"
    fi
}

mode=${1:-}
for policy in oful linucb-alpha linucb linucb-w linucb-w-corrected ucb1 moss lints; do
    gate "$policy"
done
gate linucb-disjoint --contexts
gate lints-disjoint --contexts
# These two explore by a fixed plan for hundreds of rounds.
gate rlb --horizon 2000
gate phased-elimination --horizon 2000
[[ $mode == --save ]] && exit

venv=target/gate-venv
[[ -x $venv/bin/python ]] || python3 -m venv "$venv"
# contextualbandits has no wheel, so this takes minutes until pip's cache holds the one it builds.
"$venv/bin/pip" install --quiet -r python/requirements-dev.txt -e python
"$venv/bin/mypy" --config-file python/pyproject.toml python/src python/examples
"$venv/bin/mypy" --ignore-missing-imports --disallow-untyped-defs benches examples/conjectures
OMP_NUM_THREADS=1 "$venv/bin/pytest" --quiet python/tests
