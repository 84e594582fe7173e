//! Reference policies from outside the two papers, and outside programs as policies.

mod program;

pub use program::program;

use super::PolicySpec;

pub(super) fn builtin() -> Vec<PolicySpec> {
    Vec::new()
}
