//! One run, round by round.

use crate::bandit::{Episode, Instance, Params, Policy};
use crate::numeric::Key;
use crate::{Error, Result, limits};

/// An instance, a policy's settings and a horizon: all of a run but the policy and the luck.
#[derive(Clone, Copy, Debug)]
pub struct Game<'a> {
    instance: &'a Instance,
    params: &'a Params,
    horizon: u64,
}

/// What an observer sees of a round, once the policy has had the reward.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Round {
    /// The round, from 1.
    pub number: u64,
    /// The arm pulled, from 0.
    pub arm: usize,
    /// Its noisy reward.
    pub reward: f64,
    /// The regret up to and including this round.
    pub regret: f64,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The pseudo-regret: the sum of the gaps of the arms pulled.
    pub regret: f64,
    /// How often each arm was pulled.
    pub pulls: Vec<u64>,
}

impl<'a> Game<'a> {
    /// A game of `horizon` rounds.
    pub fn new(instance: &'a Instance, params: &'a Params, horizon: u64) -> Self {
        Self { instance, params, horizon }
    }

    /// Plays one run. `key` names its noise and the policy's seed.
    pub fn play(&self, policy: &mut dyn Policy, key: Key) -> Result<Outcome> {
        self.watch(policy, key, |_, _| Ok(()))
    }

    /// Plays one run, and shows each round to an observer.
    pub fn watch(
        &self,
        policy: &mut dyn Policy,
        key: Key,
        mut observer: impl FnMut(&Round, &mut dyn Policy) -> Result<()>,
    ) -> Result<Outcome> {
        let Self { instance, params, horizon } = *self;
        limits::HORIZON.check(horizon)?;
        policy.start(&Episode::new(instance.arms(), horizon, policy_seed(key), params))?;
        let luck = luck(key);
        let mut outcome = Outcome { regret: 0.0, pulls: vec![0; instance.arms().count()] };
        for number in 1..=horizon {
            let arm = policy.choose()?;
            let Some(pulls) = outcome.pulls.get_mut(arm) else {
                let count = instance.arms().count();
                let message =
                    format!("round {number}: chose arm {arm} of {count}, numbered from 0");
                return Err(Error::Policy(message));
            };
            let reward = instance.reward(arm, *pulls, luck);
            *pulls += 1;
            outcome.regret += instance.gap(arm);
            policy.observe(arm, reward)?;
            observer(&Round { number, arm, reward, regret: outcome.regret }, policy)?;
        }
        Ok(outcome)
    }
}

/// The policy's seed in the run that `key` names. It is short because outside programs hand it to
/// libraries that take only 32 bits.
pub(crate) fn policy_seed(key: Key) -> u64 {
    key.child("policy").seed() >> 33
}

/// The name of all the noise in the run that `key` names.
pub(crate) fn luck(key: Key) -> Key {
    key.child("noise")
}
