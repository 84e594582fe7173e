//! Definitions, generators and fits, against values worked out by hand or in another way.

mod bases;
mod conditions;
mod fits;
mod grids;
mod ranges;
mod subsets;
mod walks;

use super::{Definition, Fit, Parameter, Sample, Target};
use crate::bandit::Arms;
use crate::numeric::{Key, vector};
use crate::search::{Draw, Space};

/// A sample with the given `(f, f0)` on each arm. Its one weight is 2.
fn sample(values: &[(f64, f64)]) -> Sample {
    let arms = Arms::new(values.iter().map(|(f, _)| [f / 2.0])).unwrap();
    Sample::new(arms, vec![2.0], values.iter().map(|&(_, f0)| f0).collect()).unwrap()
}

/// A definition with one parameter in [0, 100], and nothing but its condition.
#[derive(Clone, Copy)]
struct Bare(fn(&Sample, f64) -> bool);

impl Definition for Bare {
    fn id(&self) -> &str {
        "bare"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("t", 0.0, 100.0)]
    }

    fn holds(&self, sample: &Sample, parameters: &[f64]) -> bool {
        self.0(sample, parameters[0])
    }
}

fn drawn<T>(count: u64, generate: impl Fn(&mut Draw<'_>) -> T + Send + Sync + 'static) -> Vec<T> {
    let space = Space::new(generate);
    (0..count).map(|seed| space.sample(seed).value).collect()
}

/// Arms and means that are all standard normal.
fn scattered(count: usize, dimension: usize, seed: u64) -> (Arms, Vec<f64>) {
    let mut random = Key::new(seed).stream();
    let mut normals = |count| (0..count).map(|_| random.normal()).collect::<Vec<_>>();
    (Arms::from_flat(normals(count * dimension), dimension).unwrap(), normals(count))
}

fn fit(definition: &dyn Definition, arms: &Arms, means: &[f64], held: &[f64]) -> Fit {
    definition.tightest(&Target::new(arms, means, Key::new(0)).unwrap(), held).unwrap()
}

/// The least and the largest.
fn ends(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let values: Vec<_> = values.into_iter().collect();
    [vector::min(values.iter().copied()), vector::max(values)]
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close =
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance * b.abs().max(1.0));
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
