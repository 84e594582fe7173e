//! The trait that every definition implements, built in or not.

use serde::{Deserialize, Serialize};

use super::Sample;
use crate::Result;
use crate::search::Draw;

/// A named number in a definition's condition, and the closed range that searches give it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, as typed in expressions and on the command line.
    pub name: String,
    /// The least value.
    pub low: f64,
    /// The largest value.
    pub high: f64,
}

impl Parameter {
    /// A real parameter in `[low, high]`.
    pub fn new(name: impl Into<String>, low: f64, high: f64) -> Self {
        Self { name: name.into(), low, high }
    }
}

/// A condition under which a linear model counts as close to the truth.
///
/// Every method that takes `parameters` gets one value for each of [`Definition::parameters`],
/// in that order.
pub trait Definition: Send + Sync {
    /// The name that commands take.
    fn id(&self) -> &str;

    /// The condition in one line.
    fn summary(&self) -> &str {
        ""
    }

    /// The numbers in the condition.
    fn parameters(&self) -> Vec<Parameter>;

    /// Whether the sample meets the condition. Write it as a product, never as a ratio, since
    /// the gap is zero on the best arm, and compare with [`Sample::at_most`].
    fn holds(&self, sample: &Sample, parameters: &[f64]) -> bool;

    /// The same in exact arithmetic, if the definition can say.
    fn holds_exactly(&self, _sample: &Sample, _parameters: &[f64]) -> Option<bool> {
        None
    }

    /// Builds a small sample that meets the condition.
    fn generate(&self, draw: &mut Draw<'_>, parameters: &[f64]) -> Result<Sample>;
}
