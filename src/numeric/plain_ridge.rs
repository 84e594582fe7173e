//! Ridge regression as a textbook writes it: the reference that faster forms are tested against.
//!
//! It forms `V`, so its rounding grows as `Σ‖x‖²/λ`. Use [`super::Ridge`] where λ may be tiny.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use crate::{Error, Result};

/// `V = λI + Σ x xᵀ` and `Σ y x`.
#[derive(Clone, Debug)]
pub struct PlainRidge {
    lambda: f64,
    gram: DMatrix<f64>,
    moment: DVector<f64>,
}

/// A [`PlainRidge`], solved afresh.
pub struct PlainFit {
    lambda: f64,
    factor: Cholesky<f64, Dyn>,
    estimate: DVector<f64>,
}

impl PlainRidge {
    pub fn new(dimension: usize, lambda: f64) -> Self {
        let gram = DMatrix::identity(dimension, dimension) * lambda;
        Self { lambda, gram, moment: DVector::zeros(dimension) }
    }

    pub fn add(&mut self, x: &[f64], reward: f64) {
        let x = DVector::from_column_slice(x);
        self.gram.ger(1.0, &x, &x, 1.0);
        self.moment += x * reward;
    }

    pub fn fit(&self) -> Result<PlainFit> {
        let singular = || Error::Numeric(format!("rounding has lost λ = {:e}", self.lambda));
        let factor = self.gram.clone().cholesky().ok_or_else(singular)?;
        Ok(PlainFit { lambda: self.lambda, estimate: factor.solve(&self.moment), factor })
    }
}

impl PlainFit {
    /// `θ̂·x` and `‖x‖_* = √(xᵀV⁻¹x)`.
    pub fn predict(&self, x: &[f64]) -> (f64, f64) {
        let x = DVector::from_column_slice(x);
        (self.estimate.dot(&x), x.dot(&self.factor.solve(&x)).sqrt())
    }

    /// `log(det V / det λI)`.
    pub fn log_det_ratio(&self) -> f64 {
        self.factor.l_dirty().diagonal().iter().map(|l| libm::log(l * l / self.lambda)).sum()
    }
}
