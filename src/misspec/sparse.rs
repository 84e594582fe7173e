//! A model that is right on all but a few arms: Theorem 1 of Ghosh, Chowdhury and Gopalan (2017).

use super::fit::Basis;
use super::probes::{count_subsets, random_subset, subsets};
use super::{Definition, Fit, Law, Parameter, Sample, Target, grid};
use crate::Result;
use crate::numeric::vector;
use crate::search::Draw;

/// The fits through chosen arms may take this many multiplications in all.
const WORK: usize = 300_000_000;

/// `f = f0` on all but `s` arms. Its one parameter is `s`.
#[derive(Clone, Copy, Debug)]
pub struct Sparse;

fn wrong_arms(sample: &Sample) -> usize {
    sample.values().filter(|(f, f0)| !sample.at_most((f - f0).abs(), 0.0)).count()
}

/// The least-squares model on the chosen arms.
fn through(target: &Target<'_>, chosen: &[usize]) -> Vec<f64> {
    let rows = chosen.iter().map(|&arm| target.arms().get(arm));
    let targets: Vec<_> = chosen.iter().map(|&arm| target.means()[arm]).collect();
    Basis::of(rows.clone(), target.arms().dimension()).least_squares(rows, &targets)
}

/// Fits on ever fewer of the pool's arms: each on those that the one before missed least.
pub(super) fn trimmed_fits(target: &Target<'_>, pool: &[usize]) -> Vec<Vec<f64>> {
    let (mut kept, mut fits) = (pool.to_vec(), Vec::new());
    loop {
        let model = through(target, &kept);
        let miss = |arm: usize| vector::dot(target.arms().get(arm), &model) - target.means()[arm];
        let mut by_miss: Vec<_> = pool.iter().map(|&arm| (miss(arm).abs(), arm)).collect();
        fits.push(model);
        if kept.len() <= target.rank() {
            return fits;
        }
        by_miss.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count = (kept.len() * 7 / 8).max(target.rank());
        kept = by_miss[..count].iter().map(|&(_, arm)| arm).collect();
    }
}

impl Definition for Sparse {
    fn id(&self) -> &str {
        "sparse"
    }

    fn summary(&self) -> &str {
        "f = f0 on all but s arms"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("s", 0.0, 3.0).whole()]
    }

    fn holds(&self, sample: &Sample, parameters: &[f64]) -> bool {
        wrong_arms(sample) as f64 <= parameters[0]
    }

    fn holds_exactly(&self, sample: &Sample, parameters: &[f64]) -> Option<bool> {
        Some(sample.exact_values().filter(|(f, f0)| f != f0).count() as f64 <= parameters[0])
    }

    fn laws(&self) -> Vec<Law> {
        vec![Law::Monotone, Law::ScaleInvariant, Law::ShiftInvariant, Law::AddedArm]
    }

    fn generate(&self, draw: &mut Draw<'_>, parameters: &[f64]) -> Result<Sample> {
        let mut left = parameters[0];
        grid::from_model(draw, |draw, f| {
            if left < 1.0 {
                return f;
            }
            let deviation = grid::place_in_band(draw) * draw.power_of_two("size", -10, 10);
            left -= f64::from(deviation != 0.0);
            f + deviation
        })
    }

    /// The least s is NP-hard to find. Some best model passes through as many arms as the rank,
    /// so all such fits are tried where they are few. Otherwise random ones are, beside a fit
    /// that drops its worst arms again and again.
    fn tightest(&self, target: &Target<'_>, _: &[f64]) -> Result<Fit> {
        let (arms, means) = (target.arms(), target.means());
        let (count, dimension, rank) = (arms.count(), arms.dimension(), target.rank());
        let mut best = (usize::MAX, Vec::new());
        let mut fewest_in_doubt = usize::MAX;
        let mut offer = |model: Vec<f64>| {
            let Ok(sample) = target.sample(model) else { return };
            // Huge weights would pass off their misses as rounding.
            let honest = sample.size() <= 1e6 * vector::max(means.iter().map(|mean| mean.abs()));
            let wrong = wrong_arms(&sample);
            if !honest {
                fewest_in_doubt = fewest_in_doubt.min(wrong);
            } else if wrong < best.0 {
                best = (wrong, sample.weights().to_vec());
            }
        };
        offer(target.least_squares().to_vec());
        offer(vec![0.0; dimension]);

        let mut random = target.key().child(self.id()).stream();
        let pool = random_subset(count, count.min(40 * rank + 1000), &mut random);
        trimmed_fits(target, &pool).into_iter().for_each(&mut offer);

        let fits =
            (WORK / (3 * count * dimension + 8 * rank * dimension * dimension + 500)).min(5000);
        let exhaustive = count_subsets(count, rank) <= fits as f64;
        if exhaustive {
            subsets(count, rank).for_each(|chosen| offer(through(target, &chosen)));
        } else {
            (0..fits)
                .for_each(|_| offer(through(target, &random_subset(count, rank, &mut random))));
        }
        let certain = best.0 == 0 || (exhaustive && best.0 <= fewest_in_doubt);
        let fit = Fit::least(best.0 as f64, best.1);
        Ok(if certain { fit } else { fit.searched() })
    }
}
