#!/usr/bin/env bash
# Compares the kernel with the textbook form over ten million rounds, which is too slow for `cargo test`.
set -euo pipefail

cargo test --lib numeric::kernel -- --ignored
