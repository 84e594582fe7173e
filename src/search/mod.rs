//! Exploring, climbing and shrinking.
