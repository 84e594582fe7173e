//! The smallest history that still fails: fewest steps, arms and features, then roundest numbers.

use super::case::{Case, Step};
use super::generate::rounded;
use super::judge::{Comparison, Evidence, Judge};
use super::slack::Accuracy;
use super::tie::reward_for_tie;
use crate::bandit::{Arms, Params, Value};
use crate::gate::subject::Rewards;
use crate::gate::{Gate, by_effort};
use crate::policy::PolicySpec;

/// The steps that the policy may be put through to shrink one failure, by effort.
const BUDGET: [u64; 3] = [8000, 60_000, 600_000];
/// Laws take many draws to compare, and get this many budgets.
const LAW_BUDGETS: u64 = 3;

struct Shrinker<'a> {
    judge: &'a mut Judge,
    case: Case,
    comparison: Comparison,
    stop_at: u64,
}

/// A failing case made as small as the budget allows, and its comparison.
pub(super) fn shrink(
    judge: &mut Judge,
    case: &Case,
    comparison: Comparison,
    reference: &PolicySpec,
    gate: &Gate,
) -> (Case, Comparison) {
    let budgets = if judge.draws.is_some() { LAW_BUDGETS } else { 1 };
    let stop_at = judge.spent + budgets * by_effort(gate.effort, BUDGET);
    let mut shrinker =
        Shrinker { judge, case: ending_at(case, comparison.step), comparison, stop_at };
    loop {
        let before = shrinker.case.clone();
        shrinker.drop_steps();
        shrinker.drop_arms();
        shrinker.drop_features();
        if shrinker.case == before {
            break;
        }
    }
    shrinker.simplify_params(reference, &gate.params);
    shrinker.simplify_numbers();
    (shrinker.case, shrinker.comparison)
}

/// The history up to a step that asks, without that step's reward.
fn ending_at(case: &Case, step: usize) -> Case {
    let mut case = case.prefix(step + 1);
    case.steps[step] = Step::Choose { context: case.steps[step].context().to_vec() };
    case
}

/// Simpler numbers than this one, simplest first.
fn simpler(value: f64) -> Vec<f64> {
    let mut options = vec![0.0, 1.0, -1.0];
    options.extend([1, 2, 3, 5].map(|digits| rounded(value, digits)));
    options.dedup();
    options.into_iter().take_while(|&option| option != value).collect()
}

fn rows(arms: &Arms) -> Vec<Vec<f64>> {
    arms.iter().map(<[f64]>::to_vec).collect()
}

impl Shrinker<'_> {
    fn exhausted(&self) -> bool {
        self.judge.spent >= self.stop_at
    }

    /// Keeps the case if it fails.
    fn adopt(&mut self, case: &Case) -> bool {
        // Equal arms or an empty context would make a law depend on the tie rule.
        let ties = || match case.steps.last().map(Step::context) {
            Some(context @ [_, ..]) => context.iter().all(|&x| x == 0.0),
            _ => (0..case.arms.count())
                .any(|arm| case.arms.iter().take(arm).any(|x| x == case.arms.get(arm))),
        };
        if self.exhausted() || self.judge.draws.is_some() && ties() {
            return false;
        }
        let Ok(hearing) = self.judge.hear(case) else {
            // The failure in hand is still worth reporting.
            self.stop_at = 0;
            return false;
        };
        let Some(comparison) = hearing.comparison.filter(Comparison::violated) else {
            return false;
        };
        (self.case, self.comparison) = (ending_at(case, comparison.step), comparison);
        true
    }

    /// As `adopt`, but a wrong choice that needs a near tie may get a new one.
    fn adopt_or_retie(&mut self, mut case: Case) -> bool {
        if self.adopt(&case) {
            return true;
        }
        if self.comparison.evidence != Evidence::Choice || self.exhausted() {
            return false;
        }
        let subject = self.judge.subject(&case);
        let terms =
            (Accuracy::new(self.judge.tolerance, subject.single_precision), subject.rewards);
        let last = case.steps.len() - 1;
        [true, false].into_iter().any(|side| {
            let reward = reward_for_tie(&case, last, self.judge.reference.as_mut(), terms, side);
            reward.is_some_and(|reward| {
                case.steps[last - 1].set_reward(reward);
                self.adopt(&case)
            })
        })
    }

    fn drop_steps(&mut self) {
        let mut quiet = self.case.clone();
        let last = quiet.steps.pop();
        quiet.steps.retain(|step| step.reward().is_some());
        quiet.steps.extend(last);
        if quiet != self.case {
            self.adopt(&quiet);
        }
        let mut length = self.case.steps.len() - 1;
        while length > 0 {
            // From the end, since the opening rewards are the likeliest to be needed.
            let mut end = self.case.steps.len() - 1;
            while end > 0 && !self.exhausted() {
                let mut case = self.case.clone();
                let start = end.saturating_sub(length);
                case.steps.drain(start..end);
                self.adopt_or_retie(case);
                end = start.min(self.case.steps.len() - 1);
            }
            length /= 2;
        }
    }

    fn drop_arms(&mut self) {
        for gone in (0..self.case.arms.count()).rev() {
            if self.case.arms.count() <= 2 || self.exhausted() {
                return;
            }
            let (mut case, mut rows) = (self.case.clone(), rows(&self.case.arms));
            rows.remove(gone);
            case.arms = Arms::new(rows).expect("two arms are left");
            case.steps.retain(|step| step.forced().is_none_or(|(arm, _)| arm != gone));
            for step in &mut case.steps {
                if let Step::Observe { arm, .. } = step {
                    *arm -= usize::from(*arm > gone);
                }
            }
            self.adopt_or_retie(case);
        }
    }

    fn drop_features(&mut self) {
        for gone in (0..self.case.dimension()).rev() {
            let mut case = self.case.clone();
            match &mut case.context_dimension {
                _ if self.case.dimension() == 1 => return,
                Some(dimension) => {
                    *dimension -= 1;
                    case.steps.iter_mut().for_each(|step| _ = step.context_mut().remove(gone));
                }
                None => {
                    let rest = self.case.arms.iter().map(|x| [&x[..gone], &x[gone + 1..]].concat());
                    case.arms = Arms::new(rest).expect("a feature is left");
                }
            }
            self.adopt_or_retie(case);
        }
    }

    /// Tries each option in turn for one number, until the case still fails.
    fn simplify(&mut self, options: impl IntoIterator<Item = f64>, set: impl Fn(&mut Case, f64)) {
        for option in options {
            if self.exhausted() {
                return;
            }
            let mut case = self.case.clone();
            set(&mut case, option);
            if self.adopt(&case) {
                return;
            }
        }
    }

    /// A setting that stays away from 1 is one that the fault depends on.
    fn simplify_params(&mut self, reference: &PolicySpec, pinned: &Params) {
        for (key, value) in self.case.params.clone().iter() {
            if let (&Value::Number(number), None) = (value, pinned.get(key)) {
                let allowed = |option: &f64| {
                    let params = Params::new().with(key, *option);
                    *option > 0.0 && reference.settle_alone(&params).is_ok()
                };
                let options = simpler(number).into_iter().filter(allowed);
                self.simplify(options, |case, option| {
                    case.params = case.params.clone().with(key, option)
                });
            }
        }
    }

    fn simplify_numbers(&mut self) {
        let rewards = self.judge.subject(&self.case).rewards;
        let featured =
            if self.case.context_dimension.is_some() { 0 } else { self.case.arms.count() };
        for arm in 0..featured {
            for at in 0..self.case.dimension() {
                self.simplify(simpler(self.case.arms.get(arm)[at]), |case, option| {
                    let mut rows = rows(&case.arms);
                    rows[arm][at] = option;
                    case.arms = Arms::new(rows).expect("the shape is the same");
                });
            }
        }
        // A simpler number may make the history fail sooner, and so end before this step.
        for step in 0..self.case.steps.len() {
            for at in 0..self.case.context_dimension.unwrap_or(0) {
                let value = self.case.steps.get(step).map(|step| step.context()[at]);
                let options = value.map(simpler).unwrap_or_default();
                self.simplify(options, |case, option| case.steps[step].context_mut()[at] = option);
            }
            let reward = self.case.steps.get(step).and_then(Step::reward);
            let options = reward.into_iter().flat_map(simpler);
            let options = options.filter(|&option| option >= 0.0 || rewards == Rewards::Real);
            self.simplify(options, |case, option| case.steps[step].set_reward(option));
        }
    }
}
