#!/usr/bin/env bash
# Opens reports in Debian's Chromium.
set -euo pipefail

if ! command -v chromium >/dev/null; then
    apt-get update -qq
    apt-get install -y -qq chromium >/dev/null
fi
python3 -m venv target/browser
target/browser/bin/pip install --quiet playwright
target/browser/bin/python tests/experiments/browser.py target/debug/banditcheck target/reports
