//! Local search.

use rand::rngs::Xoshiro256PlusPlus as Generator;
use rand::{RngExt, SeedableRng};

use super::knob::Domain;
use super::{Point, Space};
use crate::Result;

impl<T> Space<T> {
    /// Tries `steps` neighbours in turn, and moves to each that scores no less. Gives the last
    /// point with its score. A value that `score` turns down with `None` is never moved to.
    pub fn climb(
        &self,
        start: Point<T>,
        steps: usize,
        seed: u64,
        mut score: impl FnMut(&T) -> Result<Option<f64>>,
    ) -> Result<(Point<T>, f64)> {
        let mut random = Generator::seed_from_u64(seed);
        let mut height = score(&start.value)?.unwrap_or(f64::NEG_INFINITY);
        let mut best = start;
        for _ in 0..steps {
            let mut recipe = best.recipe.clone();
            let mut movable: Vec<_> = recipe
                .knobs
                .iter_mut()
                .filter(|knob| !matches!(knob.domain, Domain::Presence))
                .collect();
            let count = movable.len() as u32;
            if count == 0 {
                break;
            }
            // Moving several choices at once follows ridges that no single one can.
            for _ in 0..random.random_range(1..=3u8) {
                let knob = &mut movable[random.random_range(0..count) as usize];
                knob.value = knob.nudged(&mut random);
            }
            let neighbour = self.build(&recipe);
            if let Some(reached) = score(&neighbour.value)?.filter(|&reached| reached >= height) {
                (best, height) = (neighbour, reached);
            }
        }
        Ok((best, height))
    }
}
