//! LinUCBw (Liu, Yin and Wang 2023, supplement, Algorithm 1): LinUCB on the features `[x, 1]`,
//! with the same λ and round 0, and
//! `β_t = 8σ²(1 + (d+1)·log(1 + t·C_b²(C_w²+F²)/(dσ²)) + 2 log(π²t²/(3δ)))`.

use super::PolicySpec;
use super::linucb::LinUcb;
use super::optimist::{Optimist, Rule};
use super::setting::{DELTA, POSITIVE_NOISE, POSITIVE_NORM, RANGE};
use crate::Result;
use crate::bandit::{Arms, Params};
use crate::numeric::Volume;

/// `linucb-w`: LinUCB with an offset, as printed.
pub fn linucb_w() -> PolicySpec {
    let summary = "LinUCBw: Liu's LinUCB with an offset, as printed";
    PolicySpec::new("linucb-w", summary, Optimist::<Printed>::new).with_settings([
        POSITIVE_NOISE,
        DELTA,
        POSITIVE_NORM,
        RANGE,
    ])
}

struct Printed(LinUcb);

impl Rule for Printed {
    const OFFSET: bool = true;

    fn new(arms: &Arms, params: &Params) -> Result<Self> {
        let norm = POSITIVE_NORM.number_in(params)?;
        let joint_norm = libm::hypot(norm, RANGE.number_in(params)?);
        let rule = LinUcb::with_bounds(params, arms.dimension(), arms.largest_norm(), joint_norm)?;
        Ok(Self(LinUcb { norm, dimension: rule.dimension + 1.0, ..rule }))
    }

    fn lambda(&self) -> f64 {
        self.0.lambda()
    }

    fn radius(&self, rounds: u64, volume: Volume) -> f64 {
        self.0.radius(rounds, volume)
    }

    fn opening_norm(&self) -> Option<f64> {
        self.0.opening_norm()
    }
}
