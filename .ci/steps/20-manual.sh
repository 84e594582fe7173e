#!/usr/bin/env bash
# Runs the manual's commands that need Python, and builds the tutorials as a crate of their own.
set -euo pipefail

cargo test --locked --test product -- --ignored with_python
cargo test --locked --test definitions -- --ignored
