//! The gate for changes to a policy.
