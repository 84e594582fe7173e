#!/usr/bin/env bash
# Gates the reference policies against their baselines. With --save, it records them anew.
set -euo pipefail

gate() {
    local policy=$1 baseline=tests/gate/baselines/$1.json
    shift
    if [[ $mode == --save ]]; then
        target/debug/banditcheck gate --policy "$policy" --effort quick --save-baseline "$baseline" "$@"
    else
        target/debug/banditcheck gate --policy "$policy" --baseline "$baseline"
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
