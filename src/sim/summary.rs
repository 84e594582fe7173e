//! What many runs add up to.

use serde::Serialize;

use crate::bandit::Params;
use crate::stats::{approximate_mean_interval, quantile};
use crate::{Error, Result};

/// Curves are drawn from this many runs at most, which bounds their memory.
pub(super) const CURVE_RUNS: u64 = 10_000;
/// How many points a curve has on each of a linear and a logarithmic scale.
const CURVE_POINTS: u64 = 40;
const CONFIDENCE: f64 = 0.95;

/// The result of [`super::Simulator::run`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Simulation {
    /// The number of arms.
    pub arms: usize,
    /// The number of features.
    pub dimension: usize,
    /// The rounds in each run.
    pub horizon: u64,
    /// The runs of each policy.
    pub runs: u64,
    /// The seed.
    pub seed: u64,
    /// Each policy's results, in the order given.
    pub policies: Vec<Performance>,
}

/// How one policy fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Performance {
    /// The policy's name.
    pub id: String,
    /// The settings that it ran with, defaults included.
    pub params: Params,
    /// Its pseudo-regret at the horizon.
    pub regret: Regret,
    /// For a policy that tests linearity, the share of runs in which it fell back on UCB. `None`
    /// if no run got as far as a test.
    pub chose_ucb: Option<f64>,
    /// Its regret at up to 80 rounds, the last among them, over the first 10,000 runs.
    pub curve: Vec<CurvePoint>,
}

/// The regret of many runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Regret {
    /// The mean.
    pub mean: f64,
    /// The lower limit of an interval for the mean.
    pub lower: f64,
    /// Its upper limit.
    pub upper: f64,
    /// The interval's nominal confidence.
    pub confidence: f64,
    /// Whether the interval rests on the normal approximation. Regret is skewed, so such an
    /// interval misses more often than it says, above all with few runs.
    pub approximate: bool,
    /// The median.
    pub median: f64,
    /// The largest.
    pub worst: f64,
}

/// The regret of many runs at one round.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The round, from 1.
    pub round: u64,
    /// The mean.
    pub mean: f64,
    /// The 10% quantile.
    pub q10: f64,
    /// The median.
    pub median: f64,
    /// The 90% quantile.
    pub q90: f64,
}

/// The rounds at which curves are read: ascending, and even on both kinds of axis.
pub(crate) fn checkpoints(horizon: u64) -> Vec<u64> {
    let both = |step: u64| {
        let power = libm::pow(horizon as f64, (step - 1) as f64 / CURVE_POINTS as f64);
        [(horizon * step).div_ceil(CURVE_POINTS), power.round() as u64]
    };
    let mut rounds: Vec<_> = (1..=CURVE_POINTS).flat_map(both).collect();
    rounds.sort_unstable();
    rounds.dedup();
    rounds
}

/// Consecutive runs of one policy, not yet summed. Collecting the parts of a range in order gives
/// the same value however it was split.
#[derive(Debug, Default)]
pub(crate) struct Runs {
    regrets: Vec<f64>,
    curves: Vec<Vec<f64>>,
    /// In how many runs a test of linearity was made, and in how many it led to UCB.
    tested: u64,
    chose_ucb: u64,
}

impl Runs {
    /// Adds a run. `curve` is its regret at each checkpoint, or empty.
    pub fn push(&mut self, regret: f64, curve: Vec<f64>, chose_ucb: Option<bool>) {
        self.regrets.push(regret);
        self.curves.extend((!curve.is_empty()).then_some(curve));
        self.tested += u64::from(chose_ucb.is_some());
        self.chose_ucb += u64::from(chose_ucb == Some(true));
    }

    /// Sums up at least one run.
    pub fn summarise(&self, id: &str, params: Params, checkpoints: &[u64]) -> Result<Performance> {
        let (mean, interval) = approximate_mean_interval(&self.regrets, 1.0 - CONFIDENCE);
        if !interval.upper.is_finite() {
            return Err(Error::Numeric(format!("{id}: the regret overflows. Rescale the means")));
        }
        let regret = Regret {
            mean,
            lower: interval.lower.max(0.0),
            upper: interval.upper,
            confidence: CONFIDENCE,
            approximate: true,
            median: quantile(&self.regrets, 0.5),
            worst: quantile(&self.regrets, 1.0),
        };
        let point = |(at, &round): (usize, &u64)| {
            let mut regrets: Vec<_> = self.curves.iter().map(|curve| curve[at]).collect();
            let mean = regrets.iter().sum::<f64>() / regrets.len() as f64;
            regrets.sort_by(f64::total_cmp);
            let [q10, median, q90] = [0.1, 0.5, 0.9].map(|share| quantile(&regrets, share));
            CurvePoint { round, mean, q10, median, q90 }
        };
        Ok(Performance {
            id: id.to_owned(),
            params,
            regret,
            chose_ucb: (self.tested > 0).then(|| self.chose_ucb as f64 / self.regrets.len() as f64),
            curve: checkpoints.iter().enumerate().map(point).collect(),
        })
    }
}

impl FromIterator<Self> for Runs {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), |mut all, part| {
            all.regrets.extend(part.regrets);
            all.curves.extend(part.curves);
            all.tested += part.tested;
            all.chose_ucb += part.chose_ucb;
            all
        })
    }
}
