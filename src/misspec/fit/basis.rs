//! The linear models on a set of rows, in coordinates where they are well conditioned.
//!
//! Real features are badly scaled and often dependent, so nothing is solved in their own
//! coordinates. Every sum runs in a fixed order, to give the same bits on every machine.

use crate::numeric::vector;

/// A column that the others give to within this share of its length is dependent on them.
const DEPENDENT: f64 = 1e-10;

/// A model: its weights, and its value on each row.
#[derive(Clone, Debug)]
pub(crate) struct Direction {
    pub values: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Direction {
    pub fn add(&mut self, factor: f64, other: &Self) {
        for (into, from) in [(&mut self.values, &other.values), (&mut self.weights, &other.weights)]
        {
            into.iter_mut().zip(from).for_each(|(into, from)| *into += factor * from);
        }
    }

    /// Scales the values to length 1, without overflow. False if they are all zero.
    fn normalise(&mut self) -> bool {
        let largest = vector::max(self.values.iter().map(|value| value.abs()));
        if !largest.is_normal() {
            return false;
        }
        self.values.iter_mut().for_each(|value| *value /= largest);
        let length = dot(&self.values, &self.values).sqrt();
        self.values.iter_mut().for_each(|value| *value /= length);
        self.weights.iter_mut().for_each(|weight| *weight = *weight / largest / length);
        true
    }
}

/// A dot product in four running sums, which the processor overlaps.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + vector::dot(a_rest, b_rest)
}

/// The models `origin + Σ z·direction`.
#[derive(Clone, Debug)]
pub(crate) struct Basis {
    pub origin: Direction,
    pub directions: Vec<Direction>,
}

impl Basis {
    /// Every model on the rows, with orthonormal directions.
    pub fn of<'a>(rows: impl Iterator<Item = &'a [f64]> + Clone, dimension: usize) -> Self {
        let column = |feature: usize| Direction {
            values: rows.clone().map(|row| row[feature]).collect(),
            weights: (0..dimension).map(|at| f64::from(at == feature)).collect(),
        };
        let directions = (0..dimension).map(column).collect();
        let origin = Direction { values: vec![0.0; rows.count()], weights: vec![0.0; dimension] };
        Self { origin, directions }.orthonormal(DEPENDENT)
    }

    pub fn rank(&self) -> usize {
        self.directions.len()
    }

    /// Gram–Schmidt, twice over, taking the most independent direction first.
    pub fn orthonormal(mut self, dependent: f64) -> Self {
        let mut left = std::mem::take(&mut self.directions);
        left.retain_mut(Direction::normalise);
        loop {
            let lengths = left.iter().map(|left| dot(&left.values, &left.values).sqrt());
            let longest = lengths.enumerate().min_by(|a, b| b.1.total_cmp(&a.1));
            let Some((at, _)) = longest.filter(|&(_, length)| length > dependent) else {
                return self;
            };
            let mut next = left.remove(at);
            self.directions
                .iter()
                .for_each(|done| next.add(-dot(&next.values, &done.values), done));
            if next.normalise() {
                left.iter_mut().for_each(|left| left.add(-dot(&left.values, &next.values), &next));
                self.directions.push(next);
            }
        }
    }

    /// Moves the origin to the least-squares fit. The directions must be orthonormal.
    pub fn centre(&mut self, targets: &[f64]) {
        for _ in 0..2 {
            let misses: Vec<_> =
                targets.iter().zip(&self.origin.values).map(|(t, v)| t - v).collect();
            for direction in &self.directions {
                self.origin.add(dot(&misses, &direction.values), direction);
            }
        }
    }

    /// Keeps the models that hit the targets on these rows, by elimination with full pivoting.
    /// Rows that depend on others are not hit unless they agree with them.
    pub fn pin(&mut self, rows: &[usize], targets: &[f64]) {
        // Rows are judged against their own length, since a short arm binds as firmly as any.
        let length = |row: usize| vector::max(self.directions.iter().map(|d| d.values[row].abs()));
        let rows: Vec<_> = rows.iter().map(|&row| (row, length(row))).collect();
        loop {
            let mut pivot = (1e-9, None);
            for (at, direction) in self.directions.iter().enumerate() {
                for &(row, length) in rows.iter().filter(|&&(_, length)| length > 1e-14) {
                    if direction.values[row].abs() > pivot.0 * length {
                        pivot = (direction.values[row].abs() / length, Some((at, row)));
                    }
                }
            }
            let Some((at, row)) = pivot.1 else { return };
            let used = self.directions.remove(at);
            self.origin.add((targets[row] - self.origin.values[row]) / used.values[row], &used);
            for other in &mut self.directions {
                other.add(-other.values[row] / used.values[row], &used);
            }
        }
    }

    /// Multiplies each row by its factor.
    pub fn weigh(&mut self, factors: &[f64]) {
        for direction in self.directions.iter_mut().chain([&mut self.origin]) {
            direction.values.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
        }
    }

    /// One row's coordinates.
    pub fn row(&self, row: usize) -> Vec<f64> {
        self.directions.iter().map(|direction| direction.values[row]).collect()
    }

    pub fn at(&self, coordinates: &[f64]) -> Direction {
        let mut model = self.origin.clone();
        self.directions.iter().zip(coordinates).for_each(|(along, &z)| model.add(z, along));
        model
    }

    /// The least-squares weights, refined against the rows themselves so that a perfect fit is
    /// perfect to rounding. The directions must be orthonormal.
    pub fn least_squares<'a>(
        &self,
        rows: impl Iterator<Item = &'a [f64]> + Clone,
        targets: &[f64],
    ) -> Vec<f64> {
        let mut weights = self.origin.weights.clone();
        for _ in 0..3 {
            let misses: Vec<_> =
                rows.clone().zip(targets).map(|(x, t)| t - vector::dot(x, &weights)).collect();
            for direction in &self.directions {
                let z = dot(&misses, &direction.values);
                weights.iter_mut().zip(&direction.weights).for_each(|(w, along)| *w += z * along);
            }
        }
        weights
    }
}
