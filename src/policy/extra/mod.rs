//! Reference policies from outside the two papers, and outside programs as policies.

mod disjoint;
mod lints;
mod phased_elimination;
mod program;

pub use disjoint::{lints_disjoint, linucb_disjoint};
pub use lints::lints;
pub use phased_elimination::phased_elimination;
#[cfg(feature = "_fuzzing")]
pub use program::fuzz::check_replies;
pub(crate) use program::is_program;
pub use program::program;

use super::PolicySpec;
use super::setting::{ALPHA, DELTA, LAMBDA, NOISE, NORM, RANGE, SCALE};
use crate::bandit::{Instance, Params};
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

/// The given settings, with a default for each common one that they lack: what a policy that does
/// not list its settings is sent.
pub(crate) fn with_defaults(given: &Params, instance: Option<&Instance>) -> Params {
    let common = [LAMBDA, NOISE, DELTA, NORM, ALPHA, RANGE, SCALE, super::commit::K];
    let unset = common.iter().filter(|setting| given.get(setting.key()).is_none());
    unset.fold(given.clone(), |all, setting| all.with(setting.key(), setting.default_on(instance)))
}
