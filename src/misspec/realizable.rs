//! No misspecification.

use super::{Definition, Fit, Law, Parameter, Sample, Target, grid};
use crate::Result;
use crate::search::Draw;

/// `f = f0` on every arm.
#[derive(Clone, Copy, Debug)]
pub struct Realizable;

impl Definition for Realizable {
    fn id(&self) -> &str {
        "realizable"
    }

    fn summary(&self) -> &str {
        "f = f0 on every arm"
    }

    fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    fn holds(&self, sample: &Sample, _: &[f64]) -> bool {
        sample.values().all(|(f, f0)| sample.at_most((f - f0).abs(), 0.0))
    }

    fn holds_exactly(&self, sample: &Sample, _: &[f64]) -> Option<bool> {
        Some(sample.exact_values().all(|(f, f0)| f == f0))
    }

    fn laws(&self) -> Vec<Law> {
        Law::ALL.iter().copied().filter(|&law| law != Law::Monotone).collect()
    }

    fn generate(&self, draw: &mut Draw<'_>, _: &[f64]) -> Result<Sample> {
        grid::from_model(draw, |_, f| f)
    }

    fn tightest(&self, target: &Target<'_>, _: &[f64]) -> Result<Fit> {
        let sample = target.sample(target.least_squares().to_vec())?;
        Ok(if self.holds(&sample, &[]) {
            Fit::least(0.0, sample.weights().to_vec())
        } else {
            Fit::none("no linear model gives every mean")
        })
    }
}
