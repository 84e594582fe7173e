//! The reference algorithms, one to a file.

pub mod extra;
mod lack_of_fit;
mod spec;

pub use spec::PolicySpec;

/// Every built-in policy.
pub(crate) fn builtin() -> Vec<PolicySpec> {
    extra::builtin()
}
