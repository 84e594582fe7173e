//! Views of the papers' experiments.
