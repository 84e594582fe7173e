#!/usr/bin/env bash
# Builds the tutorials as a crate of their own, and tries conjectures on a Python policy.
set -euo pipefail

cargo test --test definitions -- --ignored

witnesses=$(mktemp -d)
trap 'rm -rf "$witnesses"' EXIT
policy=(--policy-cmd "python3 examples/conjectures/ucb.py")
conjecture=(target/debug/banditcheck conjecture "${policy[@]}" --effort quick)

status=0
"${conjecture[@]}" examples/conjectures/logarithmic.toml --witness-dir "$witnesses" || status=$?
test "$status" -eq 1
target/debug/banditcheck replay "$witnesses/logarithmic.json" "${policy[@]}"
"${conjecture[@]}" examples/conjectures/ucb.toml
