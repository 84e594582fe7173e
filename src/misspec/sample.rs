//! What a definition judges: arms, a linear model and the truth.

use serde::{Deserialize, Serialize};

use crate::bandit::Arms;
use crate::numeric::{Exact, exact, vector};
use crate::{Error, Result};

/// The share of the values' size that is put down to rounding.
const ROUNDING: f64 = 1e-12;

/// Arms `x`, a linear model `f(x) = w·x`, and the true means `f0(x)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Sample {
    arms: Arms,
    weights: Vec<f64>,
    means: Vec<f64>,
    #[serde(skip)]
    predictions: Vec<f64>,
    #[serde(skip)]
    best_prediction: f64,
    #[serde(skip)]
    best_mean: f64,
    #[serde(skip)]
    rounding: f64,
}

#[derive(Deserialize)]
struct Stored {
    arms: Arms,
    weights: Vec<f64>,
    means: Vec<f64>,
}

impl TryFrom<Stored> for Sample {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self> {
        Self::new(stored.arms, stored.weights, stored.means)
    }
}

impl Sample {
    /// A sample with one finite weight for each feature and one finite mean for each arm.
    pub fn new(arms: Arms, weights: Vec<f64>, means: Vec<f64>) -> Result<Self> {
        for (name, values, wanted, of) in [
            ("weights", &weights, arms.dimension(), "features"),
            ("means", &means, arms.count(), "arms"),
        ] {
            if values.len() != wanted {
                let found = values.len();
                return Err(Error::Invalid(format!("there are {found} {name} for {wanted} {of}")));
            }
            if let Some(value) = values.iter().find(|value| !value.is_finite()) {
                return Err(Error::Invalid(format!("one of the {name} is {value}")));
            }
        }
        let terms = |x: &[f64]| x.iter().zip(&weights).map(|(x, w)| (x * w).abs()).sum();
        let size = vector::max(arms.iter().map(terms).chain(means.iter().map(|mean| mean.abs())));
        if !(4.0 * size).is_finite() {
            return Err(Error::invalid(
                "the model's values or the means are too large to subtract",
            ));
        }
        let predictions = arms.predict(&weights);
        Ok(Self {
            best_prediction: vector::max(predictions.iter().copied()),
            best_mean: vector::max(means.iter().copied()),
            rounding: ROUNDING * size,
            arms,
            weights,
            means,
            predictions,
        })
    }

    /// The arms.
    pub fn arms(&self) -> &Arms {
        &self.arms
    }

    /// The model's weights, w.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Each arm's true mean, `f0(x)`.
    pub fn means(&self) -> &[f64] {
        &self.means
    }

    /// The model's value on each arm, `f(x)`.
    pub fn predictions(&self) -> &[f64] {
        &self.predictions
    }

    /// The largest true mean, `f*`.
    pub fn best_mean(&self) -> f64 {
        self.best_mean
    }

    /// The model's largest value, `f*_w`.
    pub fn best_prediction(&self) -> f64 {
        self.best_prediction
    }

    /// `(f(x), f0(x))` for each arm.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (f64, f64)> + Clone {
        self.predictions.iter().copied().zip(self.means.iter().copied())
    }

    /// Whether `lhs ≤ rhs`, forgiving 1e-12 of the size of this sample's values.
    pub fn at_most(&self, lhs: f64, rhs: f64) -> bool {
        lhs <= rhs + self.rounding
    }

    /// The model's values, without rounding.
    pub fn exact_predictions(&self) -> Vec<Exact> {
        let weights = exact::vector(&self.weights);
        self.arms.iter().map(|x| exact::dot(&exact::vector(x), &weights)).collect()
    }

    /// `(f(x), f0(x))` for each arm, without rounding.
    pub fn exact_values(&self) -> impl Iterator<Item = (Exact, Exact)> + use<> {
        self.exact_predictions().into_iter().zip(exact::vector(&self.means))
    }
}
