//! Errors for calls that no policy can honour.

use crate::numeric::kernel::LARGEST;
use crate::{Error, Result};

pub(crate) fn not_started() -> Error {
    Error::invalid("the policy has not been started")
}

/// Refuses an arm that does not exist, and a reward so large that scores could overflow.
#[inline]
pub(crate) fn check_reward(arm: usize, arms: usize, reward: f64) -> Result<()> {
    if arm < arms && reward.abs() <= LARGEST { Ok(()) } else { Err(refusal(arm, arms, reward)) }
}

#[cold]
fn refusal(arm: usize, arms: usize, reward: f64) -> Error {
    match arms {
        0 => not_started(),
        _ if arm >= arms => {
            Error::Invalid(format!("there is no arm {arm}: there are {arms}, from 0"))
        }
        _ => Error::Numeric(format!(
            "arm {arm} gave the reward {reward:e}, past the limit of ±{LARGEST:e}"
        )),
    }
}
