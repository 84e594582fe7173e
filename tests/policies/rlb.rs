//! RLB's probes, its threshold, and what it plays afterwards.

use std::collections::BTreeMap;

use banditcheck::bandit::{Episode, Instance};
use banditcheck::numeric::Key;
use banditcheck::policy::{self, rlb};
use banditcheck::sim::Game;
use libm::log;

use crate::{assert_fits, instance, params, pulls, random_instance, rounds};

fn chose_ucb(instance: &Instance, settings: &str, horizon: u64) -> Option<bool> {
    let mut policy = rlb().make();
    Game::new(instance, &params(settings), horizon).play(policy.as_mut(), Key::new(0)).unwrap();
    policy.chose_ucb()
}

#[test]
fn it_probes_the_first_basis_in_blocks_and_the_tested_arm_last() {
    let arms = [[1.0, 0.0, 1.0], [2.0, 0.0, 2.0], [0.0, 1.0, 1.0], [1.0, 1.0, 2.0]];
    let instance = instance(&arms, &[1.0, 2.0, 0.0, 1.0], 0.1);
    assert_eq!(pulls(&rlb(), &instance, "k=2", 6, 0), [0, 0, 2, 2, 1, 1]);
    assert_eq!(chose_ucb(&instance, "k=2", 5), None);
    assert_eq!(chose_ucb(&instance, "k=2", 6), Some(false));
}

#[test]
fn with_no_arm_to_test_it_is_oful() {
    let instance = instance(&[[1.0, 0.0], [1.0, 1.0]], &[0.3, 0.2], 0.5);
    assert_eq!(pulls(&rlb(), &instance, "", 500, 0), pulls(&policy::oful(), &instance, "", 500, 0));
    assert_eq!(chose_ucb(&instance, "", 1), Some(false));
}

#[test]
fn the_decision_turns_exactly_at_the_papers_threshold() {
    let (k, lambda, noise, norm) = (20.0, 0.3f64, 0.4, 2.0);
    let gram = lambda + k * 0.25;
    let radius = noise * (2.0 * log((gram / lambda).sqrt() / 0.02)).sqrt() + lambda.sqrt() * norm;
    let reach = radius * 3.0 / gram.sqrt() + (log(1.0 / 0.2) / (2.0 * k)).sqrt();
    let predicted = 3.0 * k * 0.5 * 0.7 / gram;
    for (widen, threshold) in [("yes", reach * log(k).sqrt()), ("no", reach)] {
        let settings = format!(
            "k=20 lambda=0.3 noise=0.4 norm=2 delta_fit=0.02 delta_sample=0.2 widen={widen}"
        );
        for share in [-1.000_001, -0.999_999, 0.999_999, 1.000_001f64] {
            let instance = instance(&[[0.5], [3.0]], &[0.7, predicted + share * threshold], 0.0);
            assert_eq!(
                chose_ucb(&instance, &settings, 40),
                Some(share.abs() > 1.0),
                "{widen}, {share}"
            );
        }
    }
}

#[test]
fn random_probes_are_uniform_over_tuples_that_begin_with_a_basis() {
    // Drawing the basis arm by arm would begin with the last arm a quarter of the time, not half.
    let instance = instance(&[[1.0, 0.0], [2.0, 0.0], [3.0, 0.0], [0.0, 1.0]], &[0.0; 4], 1.0);
    let mut counts = BTreeMap::new();
    for seed in 0..6000 {
        *counts.entry(pulls(&rlb(), &instance, "k=1 probes=random", 3, seed)).or_insert(0) += 1;
    }
    assert!(
        counts.keys().all(|probes| probes[..2].contains(&3) && !probes[..2].contains(&probes[2]))
    );
    assert_eq!(counts.len(), 12);
    assert_fits(&counts.into_values().collect::<Vec<_>>(), |_| 1.0 / 12.0);
}

#[test]
fn random_probes_find_a_basis_that_rejection_cannot() {
    let mut arms = vec![[1.0, 0.0, 0.0, 0.0]; 2000];
    (arms[500][1], arms[1000][2], arms[1500][3]) = (1.0, 1.0, 1.0);
    let probes = pulls(&rlb(), &instance(&arms, &[0.0; 2000], 1.0), "k=1 probes=random", 5, 0);
    assert!([500, 1000, 1500].iter().all(|arm| probes[..4].contains(arm)), "{probes:?}");
    assert!(!probes[..4].contains(&probes[4]), "{probes:?}");
}

#[test]
fn after_the_test_it_is_the_chosen_policy_with_or_without_the_probes_rewards() {
    let (linear, deviant) = (random_instance(9, 2, 0.0), random_instance(9, 2, 20.0));
    let choices = [
        (&linear, "ucb1", policy::oful()),
        (&deviant, "ucb1", policy::ucb1()),
        (&deviant, "moss", policy::moss()),
    ];
    for (instance, ucb, heir) in choices {
        for (reuse, skipped) in [("yes", 0), ("no", 30)] {
            let settings =
                format!("k=10 noise=0.2 lambda=0.1 delta=0.2 scale=30 ucb={ucb} reuse={reuse}");
            let (mut policy, params) = (heir.make(), params(&settings));
            policy.start(&Episode::new(instance.arms(), 300 - skipped, 0, &params)).unwrap();
            for round in &rounds(&rlb(), instance, &settings, 300, 0)[skipped as usize..] {
                if round.number > 30 {
                    assert_eq!(
                        policy.choose().unwrap(),
                        round.arm,
                        "{} with {settings}",
                        heir.id()
                    );
                }
                policy.observe(round.arm, round.reward).unwrap();
            }
        }
    }
}
