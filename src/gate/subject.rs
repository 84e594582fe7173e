//! What the policy under test declares of itself, and the settings that it is given.

use super::Gate;
use crate::bandit::{Arms, Episode, Instance, Params, Policy};
use crate::policy::extra::with_defaults;
use crate::{Error, Result, limits};

const WARM_UP: limits::Limit = limits::Limit { what: "the policy's `warm_up`", most: 1000 };

/// The rewards that a policy takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rewards {
    Real,
    Unit,
    Binary,
}

/// The terms on which a policy is tested.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subject {
    pub contexts: bool,
    pub single_precision: bool,
    pub warm_up: u64,
    pub rewards: Rewards,
    pub forced: bool,
}

impl Subject {
    /// Starts one small episode, to hear the policy's declarations.
    pub fn probe(gate: &Gate, contexts: bool) -> Result<Self> {
        let arms = Arms::new([[1.0, 0.0], [0.0, 1.0], [0.5, 0.5]])?;
        let params = gate.settle(None)?;
        // Some libraries refuse the seed 0.
        let episode = Episode::new(&arms, 100, 1, &params);
        let mut policy = gate.policy.make();
        policy.start(&if contexts { episode.with_contexts(2) } else { episode })?;
        WARM_UP.check(policy.warm_up())?;
        Ok(Self::of(policy.as_ref(), contexts))
    }

    /// The declarations of a policy that has been started.
    pub fn of(policy: &dyn Policy, contexts: bool) -> Self {
        let rewards = match (policy.accepts_reward(-1.0), policy.accepts_reward(0.5)) {
            (true, _) => Rewards::Real,
            (false, true) => Rewards::Unit,
            (false, false) => Rewards::Binary,
        };
        Self {
            contexts,
            single_precision: policy.single_precision(),
            warm_up: policy.warm_up(),
            rewards,
            forced: policy.accepts_forced(),
        }
    }
}

impl Gate {
    /// The policy's settings: those given, and defaults. One that does not list its settings gets
    /// the reference's, or with no reference the common ones.
    pub(super) fn settle(&self, instance: Option<&Instance>) -> Result<Params> {
        let lists = |spec: &&crate::policy::PolicySpec| spec.settings().is_some();
        let Some(spec) = std::iter::once(&self.policy).chain(&self.like).find(lists) else {
            return Ok(with_defaults(&self.params, instance));
        };
        let given = spec.select(&self.params);
        let settled = match instance {
            Some(instance) => spec.settle(&given, instance)?,
            None => spec.settle_alone(&given)?,
        };
        let rest = self.params.iter().filter(|(key, _)| !spec.takes(key) && self.policy.takes(key));
        Ok(rest.fold(settled, |all, (key, value)| all.with(key, value.clone())))
    }
}

/// Asks for an arm, in a context unless that is empty, and refuses one that does not exist.
pub(super) fn choose(
    policy: &mut dyn Policy,
    context: &[f64],
    arms: usize,
    round: u64,
) -> Result<usize> {
    let arm = if context.is_empty() { policy.choose() } else { policy.choose_in(context) }?;
    if arm >= arms {
        return Err(Error::Policy(format!(
            "round {round}: chose arm {arm} of {arms}, numbered from 0"
        )));
    }
    Ok(arm)
}

/// Gives a reward, in a context unless that is empty.
pub(super) fn observe(
    policy: &mut dyn Policy,
    context: &[f64],
    arm: usize,
    reward: f64,
) -> Result<()> {
    if context.is_empty() {
        policy.observe(arm, reward)
    } else {
        policy.observe_in(context, arm, reward)
    }
}
