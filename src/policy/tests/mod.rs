//! Policies driven one call at a time, with rewards chosen so that the answers are known.

mod commit;
mod lack_of_fit;
mod phased_elimination;
#[cfg(unix)]
mod program;
mod ridge_models;
mod settings;

use super::PolicySpec;
use crate::bandit::{Arms, Episode, Params, Policy};

const HORIZON: u64 = 1000;

/// Settings from text such as `k=3 probes=random`.
fn params(text: &str) -> Params {
    text.split_whitespace().fold(Params::new(), |params, setting| {
        let (key, value) = setting.split_once('=').unwrap();
        match value.parse::<f64>() {
            Ok(number) => params.with(key, number),
            Err(_) => params.with(key, value),
        }
    })
}

fn started(spec: &PolicySpec, arms: &Arms, settings: &str) -> Box<dyn Policy> {
    let mut policy = spec.make();
    policy.start(&Episode::new(arms, HORIZON, 0, &params(settings))).unwrap();
    policy
}

/// The arms pulled in some rounds without noise.
fn pulls(policy: &mut dyn Policy, means: &[f64], rounds: usize) -> Vec<usize> {
    let round = |_| {
        let arm = policy.choose().unwrap();
        policy.observe(arm, means[arm]).unwrap();
        arm
    };
    (0..rounds).map(round).collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12);
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
