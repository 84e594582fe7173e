//! Law suites for definitions.
