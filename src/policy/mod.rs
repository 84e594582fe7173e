//! The reference algorithms, one to a file.

mod spec;

pub use spec::PolicySpec;

/// Every built-in policy.
pub(crate) fn builtin() -> Vec<PolicySpec> {
    Vec::new()
}
