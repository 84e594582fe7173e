//! An allowance in proportion to each arm's gap: Definition 2 of Liu, Yin and Wang (2023).

use num_traits::Signed;

use super::grid::{self, Wanted};
use super::{Definition, Fit, Law, Parameter, Sample, Target};
use crate::Result;
use crate::numeric::exact;
use crate::search::Draw;

/// `|f − f0| ≤ ρ·(f* − f0)` on every arm. Its one parameter is `rho`.
///
/// The paper requires ρ < 1. That is the parameter's range, and no part of the condition.
#[derive(Clone, Copy, Debug)]
pub struct GapAdjusted;

impl Definition for GapAdjusted {
    fn id(&self) -> &str {
        "gap-adjusted"
    }

    fn summary(&self) -> &str {
        "|f − f0| ≤ ρ·(f* − f0) on every arm, with ρ < 1"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("rho", 0.0, grid::LARGEST_RHO)]
    }

    fn holds(&self, sample: &Sample, parameters: &[f64]) -> bool {
        let (rho, best) = (parameters[0], sample.best_mean());
        sample.values().all(|(f, f0)| sample.at_most((f - f0).abs(), rho * (best - f0)))
    }

    fn holds_exactly(&self, sample: &Sample, parameters: &[f64]) -> Option<bool> {
        let (rho, best) = (exact::of(parameters[0]), exact::of(sample.best_mean()));
        Some(sample.exact_values().all(|(f, f0)| (f - &f0).abs() <= &rho * (&best - f0)))
    }

    fn laws(&self) -> Vec<Law> {
        use Law::*;
        vec![MaxValue, Maximizers, SelfBounding, Monotone, ScaleInvariant, ShiftInvariant, AddedArm]
    }

    fn generate(&self, draw: &mut Draw<'_>, parameters: &[f64]) -> Result<Sample> {
        grid::from_gaps(draw, |draw, gap, best| {
            let mean = best - gap;
            Wanted { mean, prediction: mean + grid::place_in_band(draw) * parameters[0] * gap }
        })
    }

    fn tightest(&self, target: &Target<'_>, _: &[f64]) -> Result<Fit> {
        Ok(match target.gap_weighted(1)? {
            None => Fit::none(
                "no ρ below 1 fits, nor any other: no linear model is right on every best arm",
            ),
            Some(band) if band.is_narrow() => Fit::least(band.width, band.model.clone()),
            Some(band) => {
                Fit::none(format!("no ρ below 1 fits: it would take ρ = {:.4}", band.width))
            }
        })
    }
}
