//! Gap-adjusted up to a constant: Definition 1 in the supplement of Liu, Yin and Wang (2023).

use num_traits::Signed;

use super::grid::{self, Wanted};
use super::{Definition, Fit, Law, Parameter, Sample, Target};
use crate::Result;
use crate::numeric::exact;
use crate::search::Draw;

/// `|f − f*_w + f* − f0| ≤ ρ·(f* − f0)` on every arm. Its one parameter is `rho`.
///
/// The paper requires ρ < 1. That is the parameter's range, and no part of the condition.
#[derive(Clone, Copy, Debug)]
pub struct WeakGapAdjusted;

impl Definition for WeakGapAdjusted {
    fn id(&self) -> &str {
        "weak-gap-adjusted"
    }

    fn summary(&self) -> &str {
        "|f − f*_w + f* − f0| ≤ ρ·(f* − f0) on every arm, with ρ < 1"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("rho", 0.0, grid::LARGEST_RHO)]
    }

    fn holds(&self, sample: &Sample, parameters: &[f64]) -> bool {
        let (rho, best, top) = (parameters[0], sample.best_mean(), sample.best_prediction());
        sample
            .values()
            .all(|(f, f0)| sample.at_most((f - top + best - f0).abs(), rho * (best - f0)))
    }

    fn holds_exactly(&self, sample: &Sample, parameters: &[f64]) -> Option<bool> {
        let (rho, best) = (exact::of(parameters[0]), exact::of(sample.best_mean()));
        let values: Vec<_> = sample.exact_values().collect();
        let top = values.iter().map(|(f, _)| f).max()?;
        Some(values.iter().all(|(f, f0)| (f - top + &best - f0).abs() <= &rho * (&best - f0)))
    }

    fn laws(&self) -> Vec<Law> {
        use Law::*;
        vec![Maximizers, SelfBounding, Monotone, ScaleInvariant, ShiftInvariant]
    }

    fn generate(&self, draw: &mut Draw<'_>, parameters: &[f64]) -> Result<Sample> {
        let offset = draw.dyadic("offset", -2.0, 2.0, 3) * draw.power_of_two("reach", -6, 6);
        grid::from_gaps(draw, |draw, gap, best| {
            // Past ρ = 1 the band reaches above the model's maximum, where no arm can be.
            let model_gap = (gap + grid::place_in_band(draw) * parameters[0] * gap).max(0.0);
            Wanted { mean: best - gap + offset, prediction: best - model_gap }
        })
    }

    fn tightest(&self, target: &Target<'_>, _: &[f64]) -> Result<Fit> {
        Ok(match target.gaps_matched()? {
            Some(band) if band.is_narrow() => Fit::least(band.width, band.model.clone()),
            _ => Fit::none("no ρ below 1 fits: no linear model peaks on the best arms alone"),
        })
    }
}
