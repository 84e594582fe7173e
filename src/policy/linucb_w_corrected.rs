//! LinUCBw with a regulariser that allows for the offset: exactly LinUCB on the features `[x, 1]`,
//! in dimension d+1, with `√(C_w² + F²)` as the bound on the weights.

use super::PolicySpec;
use super::linucb::LinUcb;
use super::optimist::{Optimist, Rule};
use super::setting::{DELTA, POSITIVE_NOISE, POSITIVE_NORM, RANGE};
use crate::Result;
use crate::bandit::{Arms, Params};
use crate::numeric::Volume;

/// `linucb-w-corrected`: LinUCB on `[x, 1]`, with `λ = σ²/(C_w² + F²)`.
pub fn linucb_w_corrected() -> PolicySpec {
    let summary = "LinUCBw with a regulariser that allows for the offset";
    PolicySpec::new("linucb-w-corrected", summary, Optimist::<Corrected>::new).with_settings([
        POSITIVE_NOISE,
        DELTA,
        POSITIVE_NORM,
        RANGE,
    ])
}

struct Corrected(LinUcb);

impl Rule for Corrected {
    const OFFSET: bool = true;

    fn new(arms: &Arms, params: &Params) -> Result<Self> {
        let norm = libm::hypot(POSITIVE_NORM.number_in(params)?, RANGE.number_in(params)?);
        let arm_norm = arms.with_offset()?.largest_norm();
        LinUcb::with_bounds(params, arms.dimension() + 1, arm_norm, norm).map(Self)
    }

    fn lambda(&self) -> f64 {
        self.0.lambda()
    }

    fn radius(&self, rounds: u64, volume: Volume) -> f64 {
        self.0.radius(rounds, volume)
    }
}
