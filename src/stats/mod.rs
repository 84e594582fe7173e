//! Intervals and tests. They are exact unless their name says otherwise.

mod binomial;
mod sample;
#[cfg(test)]
mod tests;

pub(crate) use binomial::{binomial_interval, binomial_tail};
pub(crate) use sample::{approximate_mean_interval, log_log_slope, quantile, quantile_interval};

use serde::{Deserialize, Serialize};

/// The probability with which any one statistical decision may be wrong.
pub(crate) const DECISION_ERROR: f64 = 1e-9;

/// A confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interval {
    /// The lower limit.
    pub lower: f64,
    /// The upper limit.
    pub upper: f64,
}

impl Interval {
    /// Whether the value lies within the limits.
    pub fn contains(&self, value: f64) -> bool {
        (self.lower..=self.upper).contains(&value)
    }
}

/// `P(Z > z)` for a standard normal Z, with full relative accuracy in the far tail.
pub(crate) fn normal_tail(z: f64) -> f64 {
    libm::erfc(z / std::f64::consts::SQRT_2) / 2.0
}

/// Rounds to nine significant digits. The last digits of what statrs computes vary by machine.
pub(crate) fn nine_digits(value: f64) -> f64 {
    format!("{value:.8e}").parse().unwrap_or(value)
}

/// The point in `[low, high]` where `is_past` turns true.
pub(crate) fn bisect(mut low: f64, mut high: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..128 {
        let middle = low.midpoint(high);
        if is_past(middle) { high = middle } else { low = middle }
    }
    high
}
