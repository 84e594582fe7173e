//! Phased elimination by its guarantees. The other references are held to the mutants' formulas.

use banditcheck::bandit::{Arms, Instance, Noise, Params};
use banditcheck::numeric::Key;
use banditcheck::policy::phased_elimination;
use banditcheck::sim::{Game, Outcome};

fn play(rows: &[Vec<f64>], means: Vec<f64>, sd: f64, horizon: u64) -> Outcome {
    let instance = Instance::new(Arms::new(rows).unwrap(), means, Noise::Gaussian { sd }).unwrap();
    let params = phased_elimination().settle(&Params::new(), &instance).unwrap();
    Game::new(&instance, &params, horizon)
        .play(phased_elimination().make().as_mut(), Key::new(0))
        .unwrap()
}

/// Arms on a circle, with a third feature that adds no rank, and their linear means.
fn circle(unit: f64) -> (Vec<Vec<f64>>, Vec<f64>) {
    let angles = (0..100).map(|arm| f64::from(arm) / 100.0 * std::f64::consts::TAU);
    let arm = |angle| {
        let (x, y) = (libm::cos(angle), libm::sin(angle));
        (vec![x * unit, y, 2.0 * y], libm::cos(angle - 1.0))
    };
    angles.map(arm).unzip()
}

#[test]
fn a_phase_pulls_few_arms_and_without_noise_leaves_only_the_best() {
    for unit in [1.0, 1e-9, 1e9] {
        let (rows, means) = circle(unit);
        let pulls = play(&rows, means, 0.0, 1000).pulls;
        assert!(
            pulls[16] >= 980 && pulls.iter().filter(|&&count| count > 0).count() <= 5,
            "{pulls:?}"
        );
    }
}

#[test]
fn late_regret_is_within_the_deviations_reach() {
    const EPSILON: f64 = 0.02;
    let (rows, mut means) = circle(1.0);
    means.iter_mut().enumerate().for_each(|(arm, mean)| *mean += [EPSILON, -EPSILON][arm % 2]);
    let regret = |horizon| play(&rows, means.clone(), 0.1, horizon).regret;
    assert!((regret(200_000) - regret(100_000)) / 1e5 < 4.0 * EPSILON * 2f64.sqrt());
}

#[test]
fn arms_without_features_are_played() {
    assert_eq!(
        play(&[vec![0.0], vec![0.0]], vec![0.0, 1.0], 0.1, 100).pulls.iter().sum::<u64>(),
        100
    );
}
