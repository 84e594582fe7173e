//! Ridge regression as a textbook writes it: the reference that faster forms are tested against.
//!
//! It forms `V`, so its rounding grows as `Σ‖x‖²/λ`. Use [`super::Ridge`] where λ may be tiny.

use nalgebra::{DMatrix, DVector, DVectorView};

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
    inverse: DMatrix<f64>,
    estimate: DVector<f64>,
    /// `log(det V / det λI)`.
    pub log_det_ratio: f64,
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
        let log_det_ratio =
            libm::log(factor.determinant()) - self.gram.nrows() as f64 * libm::log(self.lambda);
        Ok(PlainFit {
            inverse: factor.inverse(),
            estimate: factor.solve(&self.moment),
            log_det_ratio,
        })
    }
}

impl PlainFit {
    /// `θ̂·x` and `‖x‖_* = √(xᵀV⁻¹x)`.
    pub fn predict(&self, x: &[f64]) -> (f64, f64) {
        let x = DVectorView::from(x);
        let terms = self.inverse.column_iter().zip(&x).map(|(column, at)| at * column.dot(&x));
        (self.estimate.dot(&x), terms.sum::<f64>().sqrt())
    }
}
