//! Exact intervals and tests.
