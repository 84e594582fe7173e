#!/usr/bin/env bash
# Compiles the library and the command with the Rust that Cargo.toml names as the oldest.
set -euo pipefail

bin=$PWD/target/oldest-rust/bin
"$bin/rustc" --version
RUSTC=$bin/rustc "$bin/cargo" check --quiet --locked --target-dir target/oldest-rust-build
