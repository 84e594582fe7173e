//! Regret over time, for several policies that meet the same luck.

use super::{Chart, Curve};
use crate::Result;
use crate::bandit::{Instance, Params};
use crate::numeric::Key;
use crate::policy::PolicySpec;
use crate::sim::{Game, checkpoints};
use crate::stats::quantile;
use crate::work::{self, Progress};

/// A policy as a plot names it, and its settings.
pub(super) type Entrant = (String, PolicySpec, Params);

pub(super) struct Race {
    labels: Vec<String>,
    rounds: Vec<u64>,
    /// By run, then entrant, then round.
    regrets: Vec<Vec<Vec<f64>>>,
}

impl Race {
    /// Plays each run on the instance that its key gives, noting regret at `marks` among others.
    pub fn run(
        entrants: &[Entrant],
        (runs, horizon): (usize, u64),
        marks: &[u64],
        key: Key,
        instance: impl Fn(Key) -> Result<Instance> + Sync,
    ) -> Result<Self> {
        let mut rounds = [&checkpoints(horizon), marks].concat();
        rounds.sort_unstable();
        rounds.dedup();
        let progress = Progress::start("regret curves", (runs * entrants.len()) as u64);
        let regrets = work::in_order(runs, |run| {
            let key = key.index(run as u64);
            let instance = instance(key.child("instance"))?;
            let play = |(_, spec, given): &Entrant| {
                let (params, mut curve) =
                    (spec.settle(&spec.select(given), &instance)?, Vec::new());
                Game::new(&instance, &params, horizon).watch(
                    &mut *spec.make(),
                    key,
                    |round, _| {
                        if rounds.get(curve.len()) == Some(&round.number) {
                            curve.push(round.regret);
                        }
                        Ok(())
                    },
                )?;
                progress.advance(1);
                Ok(curve)
            };
            entrants.iter().map(play).collect()
        })?;
        Ok(Self {
            labels: entrants.iter().map(|entrant| entrant.0.clone()).collect(),
            rounds,
            regrets,
        })
    }

    /// An entrant's regret in each run, at the horizon or one of the marks.
    pub fn at(&self, entrant: usize, round: u64) -> Vec<f64> {
        let at = self.rounds.partition_point(|&noted| noted < round);
        self.regrets.iter().map(|run| run[entrant][at]).collect()
    }

    /// The median run and the band from 10% to 90%, on linear and on logarithmic axes.
    pub fn charts(&self, name: &str, title: &str) -> [Chart; 2] {
        let curve = |(entrant, label)| {
            let spread = |&round: &u64| {
                let regrets = self.at(entrant, round);
                let [low, median, high] = [0.1, 0.5, 0.9].map(|share| quantile(&regrets, share));
                ((round as f64, median), (low, high))
            };
            let (points, band): (Vec<_>, _) = self.rounds.iter().map(spread).unzip();
            Curve { band, ..Curve::line(label, points) }
        };
        let curves: Vec<_> = self.labels.iter().enumerate().map(curve).collect();
        [(false, "", ""), (true, "-log", ", log axes")].map(|(logarithmic, suffix, axes)| Chart {
            name: format!("{name}{suffix}"),
            title: format!("{title}{axes}"),
            labels: ["round", "regret (median; 10% to 90%)"],
            logarithmic,
            curves: curves.clone(),
        })
    }
}

/// In how many of the runs below `key` the event happens.
pub(super) fn count(
    runs: u64,
    key: Key,
    event: impl Fn(Key) -> Result<bool> + Sync,
) -> Result<u64> {
    const BATCH: u64 = 100;
    let batches = runs.div_ceil(BATCH);
    let progress = Progress::start("testing linearity", batches);
    let counts = work::in_order(batches as usize, |batch| {
        let first = batch as u64 * BATCH;
        let events =
            (first..runs.min(first + BATCH)).map(|run| event(key.index(run)).map(u64::from));
        let count: Result<u64> = events.sum();
        progress.advance(1);
        count
    })?;
    Ok(counts.iter().sum())
}
