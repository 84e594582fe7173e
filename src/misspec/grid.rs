//! Parts for generators, on dyadic grids where their sums and products are exact.

use super::Sample;
use crate::Result;
use crate::bandit::Arms;
use crate::numeric::vector;
use crate::search::Draw;

/// The largest ρ below 1 on the grid.
pub(super) const LARGEST_RHO: f64 = 255.0 / 256.0;

/// Where an arm lies in its band, from −1 to 1. Half of all arms lie on an edge.
pub(super) fn place_in_band(draw: &mut Draw<'_>) -> f64 {
    draw.dyadic("place", -2.0, 2.0, 4).clamp(-1.0, 1.0)
}

/// What a generator asks of one arm, in units of the model's scale.
pub(super) struct Wanted {
    /// The arm's true mean.
    pub mean: f64,
    /// The model's value on it.
    pub prediction: f64,
}

/// A sample with any values that the caller likes. The caller gives them for each arm from its
/// true gap, which is zero on one arm at least and often on more, and from the best mean.
///
/// A band that depends on the gap cannot be solved exactly for the mean. So the values come
/// first, and one feature, whose weight is a power of two, is solved for instead.
pub(super) fn from_gaps(
    draw: &mut Draw<'_>,
    mut values: impl FnMut(&mut Draw<'_>, f64, f64) -> Wanted,
) -> Result<Sample> {
    let dimension = draw.count("dimension", 1..=3);
    let unit = draw.power_of_two("unit", -10, 10);
    let length = draw.power_of_two("length", -6, 6);
    let best_mean = unit * draw.dyadic("best", -2.0, 2.0, 4);
    let mut weights = draw.each("w", dimension - 1, |draw, _| draw.dyadic("", -2.0, 2.0, 3));
    let pivot = draw.pick("pivot", &[1.0, -1.0]);
    let mut arm = |draw: &mut Draw<'_>, gap: f64| {
        let Wanted { mean, prediction } = values(draw, gap, best_mean);
        let mut x = draw.each("x", dimension - 1, |draw, _| draw.dyadic("", -2.0, 2.0, 3));
        x.push((prediction / unit - vector::dot(&x, &weights)) / pivot);
        (x.into_iter().map(|x| x * length + 0.0).collect::<Vec<_>>(), mean)
    };
    let mut arms = draw.list("others", 1..=5, |draw| {
        let nearness = draw.pick("nearness", &[1.0, 1.0, 1.0, 1.0 / 16.0, 1.0 / 1024.0]);
        let gap = unit * nearness * draw.dyadic("gap", -0.25, 2.0, 5).max(0.0);
        arm(draw, gap)
    });
    let best = draw.within("best arm", |draw| arm(draw, 0.0));
    arms.insert(draw.count("position", 0..=5) % (arms.len() + 1), best);
    weights.push(pivot);
    let (rows, means): (Vec<_>, _) = arms.into_iter().unzip();
    Sample::new(Arms::new(rows)?, weights.iter().map(|w| w * unit / length).collect(), means)
}

/// A sample with any model, whose means the caller gives from the model's values.
pub(super) fn from_model(
    draw: &mut Draw<'_>,
    mut mean: impl FnMut(&mut Draw<'_>, f64) -> f64,
) -> Result<Sample> {
    let dimension = draw.count("dimension", 1..=3);
    let unit = draw.power_of_two("unit", -10, 10);
    let length = draw.power_of_two("length", -6, 6);
    let weights =
        draw.each("w", dimension, |draw, _| draw.dyadic("", -2.0, 2.0, 3) * unit / length);
    let arms = draw.list("arms", 2..=6, |draw| {
        let x = draw.each("x", dimension, |draw, _| draw.dyadic("", -2.0, 2.0, 3) * length);
        let mean = mean(draw, vector::dot(&x, &weights));
        (x, mean + 0.0)
    });
    let (rows, means): (Vec<_>, _) = arms.into_iter().unzip();
    Sample::new(Arms::new(rows)?, weights, means)
}
