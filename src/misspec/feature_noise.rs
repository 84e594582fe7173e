//! Features measured with error: §5 of Ghosh, Chowdhury and Gopalan (2017).
//!
//! The paper has `x = x̄ + ζ` with the truth linear in `x̄`, and ζ random. A definition judges one
//! instance, so this one bounds `‖ζ‖` instead.

use super::{Definition, Fit, Law, Parameter, Sample, Target};
use crate::Result;
use crate::numeric::{exact, vector};

/// `f0(x) = w·(x − ζ)` with `‖ζ‖ ≤ η` on every arm; that is, `|f − f0| ≤ η·‖w‖`. Its one parameter
/// is `eta`.
#[derive(Clone, Copy, Debug)]
pub struct FeatureNoise;

impl Definition for FeatureNoise {
    fn id(&self) -> &str {
        "feature-noise"
    }

    fn summary(&self) -> &str {
        "f0 is linear in features within η of the given ones: |f − f0| ≤ η·‖w‖"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("eta", 0.0, 1.0)]
    }

    fn holds(&self, sample: &Sample, parameters: &[f64]) -> bool {
        let allowance = parameters[0] * length(sample.weights());
        sample.values().all(|(f, f0)| sample.at_most((f - f0).abs(), allowance))
    }

    fn holds_exactly(&self, sample: &Sample, parameters: &[f64]) -> Option<bool> {
        let weights = exact::vector(sample.weights());
        let squared = exact::of(parameters[0]).pow(2) * exact::dot(&weights, &weights);
        Some(
            parameters[0] >= 0.0 && sample.exact_values().all(|(f, f0)| (f - f0).pow(2) <= squared),
        )
    }

    fn laws(&self) -> Vec<Law> {
        vec![Law::Monotone, Law::ScaleInvariant, Law::ShiftInvariant, Law::AddedArm]
    }

    /// The ratio is not convex in w, so this takes the better of two fitted models.
    fn tightest(&self, target: &Target<'_>, _: &[f64]) -> Result<Fit> {
        let needs = |model: &[f64]| match target.largest_miss(model, |_| 0.0) {
            0.0 => 0.0,
            miss => miss / length(model),
        };
        let models = [target.minimax()?, target.least_squares()].map(|model| (needs(model), model));
        let (eta, model) = if models[1].0 < models[0].0 { models[1] } else { models[0] };
        Ok(match eta.is_finite() {
            true => Fit::least(eta, model.to_vec()).searched(),
            false => Fit::none("the fitted models are zero").searched(),
        })
    }
}

/// The Euclidean norm, even where the squares would leave the range of a float.
fn length(weights: &[f64]) -> f64 {
    Some(vector::norm(weights))
        .filter(|norm| (1e-150..1e150).contains(norm))
        .unwrap_or_else(|| weights.iter().fold(0.0, |sum, &weight| libm::hypot(sum, weight)))
}
