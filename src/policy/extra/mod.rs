//! Reference policies from outside the two papers.

use super::PolicySpec;

pub(super) fn builtin() -> Vec<PolicySpec> {
    Vec::new()
}
