//! A model that is right about the order of the arms, and nothing else.

use super::{Definition, Fit, Law, Parameter, Sample, Target};
use crate::Result;
use crate::bandit::Arms;
use crate::numeric::vector;
use crate::search::Draw;

/// The model ranks the arms exactly as the truth does, ties included.
#[derive(Clone, Copy, Debug)]
pub struct OrderPreserving;

/// Each arm, paired with the next below it in true mean.
fn neighbours(means: &[f64]) -> Vec<(usize, usize)> {
    let mut order: Vec<_> = (0..means.len()).collect();
    order.sort_by(|&a, &b| means[b].total_cmp(&means[a]));
    order.windows(2).map(|pair| (pair[0], pair[1])).collect()
}

impl Definition for OrderPreserving {
    fn id(&self) -> &str {
        "order-preserving"
    }

    fn summary(&self) -> &str {
        "f ranks the arms as f0 does, ties included"
    }

    fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    fn holds(&self, sample: &Sample, _: &[f64]) -> bool {
        let (f, f0) = (sample.predictions(), sample.means());
        neighbours(f0).into_iter().all(|(above, below)| {
            match sample.at_most(f0[above], f0[below]) {
                true => sample.at_most((f[above] - f[below]).abs(), 0.0),
                false => !sample.at_most(f[above], f[below]),
            }
        })
    }

    fn holds_exactly(&self, sample: &Sample, _: &[f64]) -> Option<bool> {
        let (f, f0): (Vec<_>, Vec<_>) = sample.exact_values().unzip();
        let agree = |(a, b): (usize, usize)| f[a].cmp(&f[b]) == f0[a].cmp(&f0[b]);
        Some(neighbours(sample.means()).into_iter().all(agree))
    }

    fn laws(&self) -> Vec<Law> {
        vec![Law::Maximizers, Law::Ranking, Law::ScaleInvariant, Law::ShiftInvariant]
    }

    /// Gives a model's values, in order, means that fall by steps of any size.
    fn generate(&self, draw: &mut Draw<'_>, _: &[f64]) -> Result<Sample> {
        let model = super::Realizable.generate(draw, &[])?;
        let values = model.predictions();
        let top = draw.dyadic("top", -2.0, 2.0, 3);
        let steps = draw.each("steps", values.len(), |draw, _| draw.power_of_two("step", -12, 12));
        let mut means = vec![top; values.len()];
        for ((above, below), step) in neighbours(values).into_iter().zip(steps) {
            means[below] =
                means[above] - if values[above] > values[below] { step / 1024.0 } else { 0.0 };
        }
        model.with_means(means)
    }

    /// Some model has every step positive just if some model has each within less than 100% of a
    /// positive size of our choice. Two choices are tried, as either can be out of the solver's
    /// reach when the steps differ greatly.
    fn tightest(&self, target: &Target<'_>, _: &[f64]) -> Result<Fit> {
        let means = target.means();
        let pairs = neighbours(means);
        let fitted = target.sample(target.least_squares().to_vec())?;
        if self.holds(&fitted, &[]) {
            return Ok(Fit::least(0.0, fitted.weights().to_vec()));
        }
        let rows: Arms = target.differences(pairs.iter().copied())?;
        let tied = |&(above, below): &(usize, usize)| fitted.at_most(means[above], means[below]);
        let true_steps: Vec<_> = pairs
            .iter()
            .map(|pair| if tied(pair) { 0.0 } else { means[pair.0] - means[pair.1] })
            .collect();
        let lengths = rows.iter().map(|row| vector::max(row.iter().map(|x| x.abs())));
        let even_steps = lengths.zip(&true_steps).map(|(length, &step)| match step {
            0.0 => 0.0,
            _ => Some(length).filter(|&length| length > 0.0).unwrap_or(step),
        });
        for steps in [&true_steps, &even_steps.collect()] {
            if let Some(band) = target.band(&rows, None, steps, steps, 1.0 - 1e-8)?
                && self.holds(&target.sample(band.model.clone())?, &[])
            {
                return Ok(Fit::least(0.0, band.model));
            }
        }
        Ok(Fit::none("no linear model ranks the arms as their means do"))
    }
}
