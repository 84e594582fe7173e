//! The same allowance on every arm.

use num_traits::Signed;

use super::{Definition, Fit, Law, Parameter, Sample, Target, grid};
use crate::Result;
use crate::numeric::exact;
use crate::search::Draw;

/// `|f − f0| ≤ ε` on every arm. Its one parameter is `epsilon`.
#[derive(Clone, Copy, Debug)]
pub struct Uniform;

impl Definition for Uniform {
    fn id(&self) -> &str {
        "uniform"
    }

    fn summary(&self) -> &str {
        "|f − f0| ≤ ε on every arm"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("epsilon", 0.0, 1.0)]
    }

    fn holds(&self, sample: &Sample, parameters: &[f64]) -> bool {
        sample.values().all(|(f, f0)| sample.at_most((f - f0).abs(), parameters[0]))
    }

    fn holds_exactly(&self, sample: &Sample, parameters: &[f64]) -> Option<bool> {
        let epsilon = exact::of(parameters[0]);
        Some(sample.exact_values().all(|(f, f0)| (f - f0).abs() <= epsilon))
    }

    fn laws(&self) -> Vec<Law> {
        vec![Law::Monotone, Law::ShiftInvariant, Law::AddedArm]
    }

    fn generate(&self, draw: &mut Draw<'_>, parameters: &[f64]) -> Result<Sample> {
        grid::from_model(draw, |draw, f| f + grid::place_in_band(draw) * parameters[0])
    }

    fn tightest(&self, target: &Target<'_>, _: &[f64]) -> Result<Fit> {
        let model = target.minimax()?;
        Ok(Fit::least(target.largest_miss(model, |_| 0.0), model.to_vec()))
    }
}
