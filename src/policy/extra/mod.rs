//! Reference policies from outside the two papers, and outside programs as policies.

mod disjoint;
mod lints;
mod phased_elimination;
mod program;

pub use disjoint::{lints_disjoint, linucb_disjoint};
pub use lints::lints;
pub use phased_elimination::phased_elimination;
pub use program::program;

use super::PolicySpec;
use crate::numeric::vector;
use crate::{Error, Result};

pub(super) fn builtin() -> Vec<PolicySpec> {
    vec![linucb_disjoint(), lints_disjoint(), lints(), phased_elimination()]
}

/// The first arm with the highest score.
fn best(scores: &[f64]) -> Result<usize> {
    if !scores.iter().all(|score| score.is_finite()) {
        return Err(Error::Numeric("a score overflowed: rescale the instance".into()));
    }
    Ok(vector::argmax(scores.iter().copied()))
}
