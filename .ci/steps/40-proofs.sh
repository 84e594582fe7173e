#!/usr/bin/env bash
# Checks the Coq proofs, after installing Debian's Coq if it is missing.
set -euo pipefail

if ! command -v coqc >/dev/null; then
  as_root=()
  if [ "$(id -u)" -ne 0 ]; then as_root=(sudo); fi
  "${as_root[@]}" apt-get update -q
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qy --no-install-recommends coq libcoq-stdlib
fi

proofs/check
