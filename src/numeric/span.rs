//! Linear independence of vectors, as far as double precision can tell.

use super::vector::{dot, max, norm};

/// A vector counts as dependent when less than this share of its length lies outside the span.
const TOLERANCE: f64 = 1e-9;

/// A growing subspace. Each coordinate is measured against its largest value in the whole set, so
/// that the units of a feature do not matter.
#[derive(Clone, Debug)]
pub struct Span {
    units: Vec<f64>,
    /// Orthonormal vectors, end to end.
    basis: Vec<f64>,
}

impl Span {
    /// The zero subspace, in units that suit these vectors.
    pub fn empty<'a>(dimension: usize, vectors: impl Iterator<Item = &'a [f64]>) -> Self {
        let mut units = vec![f64::MIN_POSITIVE; dimension];
        for vector in vectors {
            units.iter_mut().zip(vector).for_each(|(unit, x)| *unit = unit.max(x.abs()));
        }
        Self { units, basis: Vec::new() }
    }

    pub fn rank(&self) -> usize {
        self.basis.len() / self.units.len()
    }

    pub fn clear(&mut self) {
        self.basis.clear();
    }

    /// Adds a vector if it lies outside the span, and says whether it did.
    pub fn extend(&mut self, vector: &[f64]) -> bool {
        self.extend_beyond(vector, TOLERANCE)
    }

    /// Adds all the vectors. The clearly independent ones go first: the direction that a nearly
    /// dependent one adds is inexact, and would make later ones look independent.
    pub fn extend_all<'a>(&mut self, vectors: impl Iterator<Item = &'a [f64]> + Clone) {
        for tolerance in [1e-2, 1e-5, TOLERANCE] {
            for vector in vectors.clone() {
                self.extend_beyond(vector, tolerance);
            }
        }
    }

    fn extend_beyond(&mut self, vector: &[f64], tolerance: f64) -> bool {
        if self.rank() == self.units.len() {
            return false;
        }
        let mut rest: Vec<_> = vector.iter().zip(&self.units).map(|(x, unit)| x / unit).collect();
        let largest = max(rest.iter().map(|x| x.abs())).max(f64::MIN_POSITIVE);
        rest.iter_mut().for_each(|x| *x /= largest);
        let least = tolerance * norm(&rest);
        // A second pass removes what rounding left of the first.
        for _ in 0..2 {
            for direction in self.basis.chunks_exact(self.units.len()) {
                let along = dot(direction, &rest);
                rest.iter_mut().zip(direction).for_each(|(x, d)| *x -= along * d);
            }
            if norm(&rest) <= least {
                return false;
            }
        }
        let length = norm(&rest);
        self.basis.extend(rest.iter().map(|x| x / length));
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(vectors: &[[f64; 3]]) -> usize {
        let vectors = vectors.iter().map(|vector| &vector[..]);
        let mut span = Span::empty(3, vectors.clone());
        span.extend_all(vectors);
        span.rank()
    }

    #[test]
    fn rank_ignores_units_and_rounding() {
        assert_eq!(rank(&[[0.0; 3]]), 0);
        assert_eq!(rank(&[[1e12, 0.0, 0.0], [1e12, 1e-12, 0.0]]), 2);
        let plane = |a: f64, b: f64| [a, b, 0.1 * a + 0.7 * b];
        assert_eq!(rank(&[plane(1.0, 1.0), plane(1.0, 1.0 + 1e-8), plane(-1.0, 0.3)]), 2);
    }
}
