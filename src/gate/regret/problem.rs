//! The instances on which regret is measured, and runs on them.
//!
//! They are the same for every seed. Their means lie in [0, 1], so that a policy which takes only
//! such rewards meets the same instances, with Bernoulli noise.

use serde::{Deserialize, Serialize};

use crate::bandit::{Arms, Episode, Instance, Noise, Params, Policy};
use crate::gate::Gate;
use crate::gate::subject::{Rewards, Subject, choose, observe};
use crate::numeric::{Key, Stream, vector};
use crate::sim::{self, Game};
use crate::work::Progress;
use crate::{Error, Result, work};

/// The ρ of the gap-adjusted instance.
const RHO: f64 = 0.3;
const NOISE_SD: f64 = 0.1;
/// Runs that share one policy, and so one turn of an outside program.
const RUNS_PER_UNIT: usize = 8;

/// How the means depart from a linear model.
#[derive(Clone, Copy, Debug)]
pub(super) enum Departure {
    None,
    GapAdjusted,
    Sparse,
    NonSparse,
}

/// An instance, and the context that announces it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Scene {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<f64>,
    pub instance: Instance,
}

/// One scene without a context, or several with, of which each round draws one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Problem {
    pub name: String,
    pub scenes: Vec<Scene>,
}

/// A constant feature, then a random direction, with these lengths, to three decimals.
fn lifted(constant: f64, length: f64, dimension: usize, stream: &mut Stream) -> Vec<f64> {
    let direction: Vec<_> = (1..dimension).map(|_| stream.normal()).collect();
    let scale = length / vector::norm(&direction);
    [constant]
        .into_iter()
        .chain(direction.iter().map(|x| (1e3 * scale * x).round() / 1e3))
        .collect()
}

impl Departure {
    fn apply(self, means: &mut [f64], stream: &mut Stream) {
        let best = vector::max(means.iter().copied());
        match self {
            Self::None => {}
            Self::GapAdjusted => means.iter_mut().for_each(|mean| {
                let stretch = 1.0 + RHO * (2.0 * stream.unit() - 1.0);
                *mean = (best - (best - *mean) / stretch).max(0.0);
            }),
            Self::Sparse => means[vector::argmax(means.iter().map(|mean| -mean))] = best + 0.05,
            Self::NonSparse => {
                means.iter_mut().for_each(|mean| *mean = 0.6 * *mean + 0.4 * stream.unit())
            }
        }
    }
}

impl Problem {
    /// With contexts, an arm's features are its own model and a context is the weights.
    pub fn generate(
        name: &str,
        departure: Departure,
        (arms, dimension): (usize, usize),
        subject: &Subject,
        key: Key,
    ) -> Result<Self> {
        let stream = &mut key.stream();
        let arms = Arms::new((0..arms).map(|_| lifted(0.7, 0.7, dimension, stream)))?;
        let real = subject.rewards == Rewards::Real;
        let noise = if real { Noise::Gaussian { sd: NOISE_SD } } else { Noise::Bernoulli };
        let scene = |_| {
            let weights = lifted(0.7, 0.6, dimension, stream);
            let mut means = arms.predict(&weights);
            departure.apply(&mut means, stream);
            let context = if subject.contexts { weights } else { Vec::new() };
            Ok(Scene { context, instance: Instance::new(arms.clone(), means, noise.clone())? })
        };
        let scenes = (0..if subject.contexts { 6 } else { 1 }).map(scene).collect::<Result<_>>()?;
        Ok(Self { name: name.to_owned(), scenes })
    }

    /// One problem for each kind of misspecification, the linear one first, and the user's own.
    pub fn all(gate: &Gate, subject: &Subject) -> Result<Vec<Self>> {
        let kinds = [
            ("linear", Departure::None),
            ("gap-adjusted", Departure::GapAdjusted),
            ("sparse", Departure::Sparse),
            ("non-sparse", Departure::NonSparse),
        ];
        let shape = if subject.contexts { (8, 4) } else { (32, 6) };
        let generate =
            |(name, kind)| Self::generate(name, kind, shape, subject, Key::new(0).child(name));
        let mut problems = kinds.into_iter().map(generate).collect::<Result<Vec<_>>>()?;
        for (name, instance) in &gate.instances {
            let mut name = name.clone();
            while problems.iter().any(|problem| problem.name == name) {
                name.push_str("-again");
            }
            let context = if subject.contexts { vec![1.0] } else { Vec::new() };
            problems
                .push(Self { name, scenes: vec![Scene { context, instance: instance.clone() }] });
        }
        Ok(problems)
    }

    pub fn instance(&self) -> &Instance {
        &self.scenes[0].instance
    }

    pub fn has_contexts(&self) -> bool {
        !self.scenes[0].context.is_empty()
    }

    /// Refuses a problem, read from a file, that cannot be played.
    pub fn check(&self) -> Result<()> {
        let shape = |scene: &Scene| (scene.context.len(), scene.instance.arms().count());
        match self.scenes.as_slice() {
            [_] => Ok(()),
            [first, rest @ ..]
                if self.has_contexts() && rest.iter().all(|scene| shape(scene) == shape(first)) =>
            {
                Ok(())
            }
            _ => Err(Error::Invalid(format!("the scenes of `{}` do not fit together", self.name))),
        }
    }

    /// The regret that uniform play expects in one round.
    pub fn uniform_regret(&self) -> f64 {
        let arms = self.instance().arms().count();
        let gaps =
            self.scenes.iter().flat_map(|scene| (0..arms).map(|arm| scene.instance.gap(arm)));
        gaps.sum::<f64>() / (arms * self.scenes.len()) as f64
    }

    /// Plays one run. The observer gets each round's number, its arm and the regret so far.
    pub fn play(
        &self,
        policy: &mut dyn Policy,
        (params, horizon): (&Params, u64),
        key: Key,
        mut observer: impl FnMut(u64, usize, f64),
    ) -> Result<f64> {
        if !self.has_contexts() {
            let outcome =
                Game::new(self.instance(), params, horizon).watch(policy, key, |round, _| {
                    observer(round.number, round.arm, round.regret);
                    Ok(())
                });
            return Ok(outcome?.regret);
        }
        let arms = self.instance().arms();
        let episode = Episode::new(arms, horizon, sim::policy_seed(key), params);
        policy.start(&episode.with_contexts(self.scenes[0].context.len()))?;
        let (mut scenes, luck) = (key.child("scenes").stream(), sim::luck(key));
        let (mut pulls, mut regret) = (vec![0; arms.count()], 0.0);
        for round in 1..=horizon {
            let Scene { context, instance } = &self.scenes[scenes.below(self.scenes.len())];
            let arm = choose(policy, context, arms.count(), round)?;
            observe(policy, context, arm, instance.reward(arm, pulls[arm], luck))?;
            pulls[arm] += 1;
            regret += instance.gap(arm);
            observer(round, arm, regret);
        }
        Ok(regret)
    }

    /// The regret of one run at an earlier round, and at the horizon.
    pub fn regrets(
        &self,
        policy: &mut dyn Policy,
        game: (&Params, u64),
        earlier: u64,
        key: Key,
    ) -> Result<(f64, f64)> {
        let mut then = 0.0;
        let last = self.play(policy, game, key, |round, _, regret| {
            if round == earlier {
                then = regret;
            }
        })?;
        Ok((then, last))
    }
}

/// A value for each run, computed on all threads.
pub(super) fn each_run<T: Send>(
    gate: &Gate,
    label: &str,
    runs: usize,
    run: impl Fn(&mut dyn Policy, u64) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let progress = Progress::start(&label.replace(char::is_control, " "), runs as u64);
    let units = work::in_order(runs.div_ceil(RUNS_PER_UNIT), |unit| {
        let mut policy = gate.policy.make();
        let own = (unit * RUNS_PER_UNIT..runs).take(RUNS_PER_UNIT);
        let values =
            own.map(|index| run(policy.as_mut(), index as u64).inspect(|_| progress.advance(1)));
        values.collect::<Result<Vec<_>>>()
    })?;
    Ok(units.into_iter().flatten().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_departure_is_of_the_kind_that_it_names() {
        let linear = [0.9, 0.1, 0.5, 0.7, 0.3];
        let departed = |departure: Departure| {
            let mut means = linear;
            departure.apply(&mut means, &mut Key::new(1).stream());
            means
        };
        let moved = |means: [f64; 5]| std::iter::zip(means, linear).filter(|(a, b)| a != b).count();
        let kinds =
            [Departure::None, Departure::Sparse, Departure::GapAdjusted, Departure::NonSparse];
        assert_eq!(kinds.map(departed).map(moved), [0, 1, 4, 5]);
        for (mean, model) in std::iter::zip(departed(Departure::GapAdjusted), linear) {
            assert!((mean - model).abs() <= RHO * (0.9 - mean));
        }
    }
}
