#!/usr/bin/env bash
# Checks the Coq proofs.
exec proofs/check
