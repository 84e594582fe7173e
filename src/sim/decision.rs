//! The decision of a policy that probes and then commits, without playing its rounds.

use super::play::{luck, policy_seed};
use crate::Result;
use crate::bandit::{Episode, Instance, Noise, Params};
use crate::numeric::Key;
use crate::policy::commit::{LinearityTest, Probe};
use crate::policy::rlb::IntervalTest;
use crate::policy::tally::Tally;

/// Whether `rlb` falls back on UCB in the run that `key` names. See [`chooses_ucb`].
pub(crate) fn rlb_chooses_ucb(instance: &Instance, params: &Params, key: Key) -> Result<bool> {
    chooses_ucb::<IntervalTest>(instance, params, key)
}

/// Whether the test rejects linearity. `params` should be settled.
///
/// The probes are those of the played run with this key. Under Gaussian noise each one's sample
/// mean and scatter are drawn directly, so the answer has the played run's law at a cost that does
/// not grow with k. Under other noise it is the played run's answer.
pub(crate) fn chooses_ucb<T: LinearityTest>(
    instance: &Instance,
    params: &Params,
    key: Key,
) -> Result<bool> {
    let (test, probes) = T::plan_for(&Episode::new(instance.arms(), 0, policy_seed(key), params))?;
    let luck = luck(key);
    let draw = |&Probe { arm, pulls }: &Probe| {
        if let Noise::Gaussian { sd } = *instance.noise() {
            let mut stream = luck.index(arm as u64).stream();
            let mean = instance.means()[arm] + sd / (pulls as f64).sqrt() * stream.normal();
            return Tally { count: pulls, mean, scatter: sd * sd * stream.chi_squared(pulls - 1) };
        }
        let mut tally = Tally::default();
        (0..pulls).for_each(|pull| tally.add(instance.reward(arm, pull, luck)));
        tally
    };
    let rewards: Vec<_> = probes.iter().map(draw).collect();
    Ok(!probes.is_empty() && test.rejects(instance.arms(), &probes, &rewards)?)
}
