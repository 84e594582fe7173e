"""Serve a Python bandit policy to the `banditcheck` command, and gate it in a test."""

from ._gate import assert_gate
from ._serve import Episode, serve

__all__ = ["Episode", "assert_gate", "serve"]
