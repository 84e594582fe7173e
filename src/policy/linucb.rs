//! LinUCB (Liu, Yin and Wang 2023, Algorithm 1), with `λ = σ²/C_w²`. Round 0 maximises `C_w‖x‖`,
//! and round t maximises `θ̂·x + √β_t·‖x‖_*`, where
//! `β_t = 8σ²(1 + d·log(1 + t·C_b²C_w²/(dσ²)) + 2 log(π²t²/(3δ)))`.

use std::f64::consts::PI;

use super::PolicySpec;
use super::optimist::{Optimist, Rule};
use super::setting::{DELTA, POSITIVE_NOISE, POSITIVE_NORM};
use crate::Result;
use crate::bandit::{Arms, Params};
use crate::numeric::Volume;

/// `linucb`: Liu, Yin and Wang's Algorithm 1. `C_b` is the largest norm among the arms.
pub fn linucb() -> PolicySpec {
    PolicySpec::new("linucb", "LinUCB with Liu's radius √β_t", Optimist::<LinUcb>::new)
        .with_settings([POSITIVE_NOISE, DELTA, POSITIVE_NORM])
}

/// Liu's rule in terms of its constants, which the forms with an offset choose otherwise.
pub(super) struct LinUcb {
    /// σ.
    pub noise: f64,
    pub delta: f64,
    /// `C_w`.
    pub norm: f64,
    /// The factor on the first logarithm.
    pub dimension: f64,
    /// The factor on t inside it.
    pub growth: f64,
}

impl LinUcb {
    /// The rule for features of this dimension, `C_b` and `C_w`.
    pub fn with_bounds(
        params: &Params,
        dimension: usize,
        arm_norm: f64,
        norm: f64,
    ) -> Result<Self> {
        let (noise, delta) = (POSITIVE_NOISE.number_in(params)?, DELTA.number_in(params)?);
        let (dimension, signal) = (dimension as f64, arm_norm * norm / noise);
        Ok(Self { noise, delta, norm, dimension, growth: signal * signal / dimension })
    }
}

impl Rule for LinUcb {
    fn new(arms: &Arms, params: &Params) -> Result<Self> {
        let norm = POSITIVE_NORM.number_in(params)?;
        Self::with_bounds(params, arms.dimension(), arms.largest_norm(), norm)
    }

    fn lambda(&self) -> f64 {
        (self.noise / self.norm) * (self.noise / self.norm)
    }

    fn radius(&self, rounds: u64, _: Volume) -> f64 {
        if rounds == 0 {
            // While V is λI, this radius gives the ball `‖w‖ ≤ C_w`.
            return self.noise;
        }
        let t = rounds as f64;
        let spread = self.dimension * libm::log(1.0 + t * self.growth);
        let union = 2.0 * libm::log(PI * PI * t * t / (3.0 * self.delta));
        self.noise * (8.0 * (1.0 + spread + union)).sqrt()
    }

    fn opening_norm(&self) -> Option<f64> {
        Some(self.norm)
    }
}
