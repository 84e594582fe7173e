//! Many runs, and the seeded statistics of each policy.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use banditcheck::bandit::{Episode, Policy};
use banditcheck::policy::{self, PolicySpec};
use banditcheck::report::View;
use banditcheck::sim::Simulator;
use banditcheck::{Error, Result};

use crate::{instance, papers_policies, params, random_instance, rounds};

#[test]
fn seeded_statistics() {
    for (name, deviation) in [("linear", 0.0), ("misspecified", 1.0)] {
        let instance = random_instance(60, 4, deviation);
        let simulator =
            Simulator::new(&instance, 3000).settings(params("lambda=0.1 probes=random"));
        insta::assert_snapshot!(name, simulator.run(&papers_policies()).unwrap().page().text());
    }
}

/// Pulls one arm for ever.
struct Stubborn(usize);

impl Policy for Stubborn {
    fn start(&mut self, _: &Episode<'_>) -> Result<()> {
        Ok(())
    }

    fn choose(&mut self) -> Result<usize> {
        Ok(self.0)
    }

    fn observe(&mut self, _: usize, _: f64) -> Result<()> {
        Ok(())
    }
}

/// The policy, and a count of the copies made of it.
fn stubborn(arm: usize) -> (PolicySpec, Arc<AtomicUsize>) {
    let made = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&made);
    let make = move || {
        counter.fetch_add(1, Ordering::Relaxed);
        Stubborn(arm)
    };
    (PolicySpec::new("stubborn", "", make), made)
}

#[test]
fn regret_sums_the_gaps_of_exactly_the_horizons_rounds() {
    let (instance, (spec, made)) = (instance(&[[1.0], [2.0]], &[0.25, 1.0], 50.0), stubborn(0));
    for horizon in [1, 7, 1001] {
        let simulator = Simulator::new(&instance, horizon).runs(301).settings(params("anything=1"));
        let result = simulator.run(std::slice::from_ref(&spec)).unwrap().policies.remove(0);
        let regret = 0.75 * horizon as f64;
        assert_eq!([result.regret.lower, result.regret.mean, result.regret.upper], [regret; 3]);
        assert!(result.curve.iter().all(|point| point.median == 0.75 * point.round as f64));
        assert!(result.curve.len() <= 80 && result.curve.is_sorted_by(|a, b| a.round < b.round));
        assert_eq!((result.curve[0].round, result.curve.last().unwrap().round), (1, horizon));
        let sent = ["anything", "noise"].map(|key| result.params.number(key).unwrap());
        assert_eq!(sent, [1.0, 50.0]);
        assert!(made.swap(0, Ordering::Relaxed) <= rayon::current_num_threads());
    }
}

#[test]
fn a_failing_policy_is_named_with_the_round() {
    let instance = random_instance(2, 1, 0.0);
    let error = Simulator::new(&instance, 10).run(&[policy::ucb1(), stubborn(2).0]).unwrap_err();
    assert!(
        matches!(&error, Error::Policy(text) if text.starts_with("stubborn: round 1: chose arm 2"))
    );
}

#[test]
fn regret_that_overflows_is_refused() {
    let instance = instance(&[[1.0], [2.0]], &[-1e308, 1e308], 0.0);
    assert!(matches!(Simulator::new(&instance, 10).run(&[stubborn(0).0]), Err(Error::Numeric(_))));
}

#[test]
fn two_policies_meet_the_same_luck() {
    let instance = random_instance(3, 2, 0.0);
    let [a, b] = [policy::ucb1(), policy::uniform()].map(|spec| {
        let played = rounds(&spec, &instance, "scale=50", 100, 0).into_iter();
        played.filter(|round| round.arm == 1).map(|round| round.reward).collect::<Vec<_>>()
    });
    assert_eq!(a[..15], b[..15]);
}
