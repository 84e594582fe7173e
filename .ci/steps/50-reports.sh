#!/usr/bin/env bash
# Opens reports in Debian's Chromium.
exec target/venv/bin/python tests/experiments/browser.py target/debug/banditcheck target/reports
