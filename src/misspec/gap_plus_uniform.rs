//! Gap-adjusted misspecification with a uniform term on top.

use num_traits::Signed;

use super::grid::{self, Wanted};
use super::{Definition, Fit, Law, Parameter, Sample, Target};
use crate::Result;
use crate::numeric::exact;
use crate::search::Draw;

/// `|f − f0| ≤ ε + ρ·(f* − f0)` on every arm. Its parameters are `epsilon` and `rho`.
#[derive(Clone, Copy, Debug)]
pub struct GapPlusUniform;

impl Definition for GapPlusUniform {
    fn id(&self) -> &str {
        "gap-plus-uniform"
    }

    fn summary(&self) -> &str {
        "|f − f0| ≤ ε + ρ·(f* − f0) on every arm"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("epsilon", 0.0, 1.0), Parameter::new("rho", 0.0, 0.5)]
    }

    fn holds(&self, sample: &Sample, parameters: &[f64]) -> bool {
        let (epsilon, rho, best) = (parameters[0], parameters[1], sample.best_mean());
        sample.values().all(|(f, f0)| sample.at_most((f - f0).abs(), epsilon + rho * (best - f0)))
    }

    fn holds_exactly(&self, sample: &Sample, parameters: &[f64]) -> Option<bool> {
        let [epsilon, rho, best] =
            [parameters[0], parameters[1], sample.best_mean()].map(exact::of);
        Some(sample.exact_values().all(|(f, f0)| (f - &f0).abs() <= &epsilon + &rho * (&best - f0)))
    }

    fn laws(&self) -> Vec<Law> {
        vec![Law::Monotone, Law::ShiftInvariant]
    }

    fn generate(&self, draw: &mut Draw<'_>, parameters: &[f64]) -> Result<Sample> {
        grid::from_gaps(draw, |draw, gap, best| {
            let (mean, allowance) = (best - gap, parameters[0] + parameters[1] * gap);
            Wanted { mean, prediction: mean + grid::place_in_band(draw) * allowance }
        })
    }

    fn tightest(&self, target: &Target<'_>, held: &[f64]) -> Result<Fit> {
        let allowance = |gap: f64| held[0] * gap;
        let model = target.minimax_beyond(allowance)?;
        Ok(Fit::least(target.largest_miss(&model, allowance), model))
    }
}
