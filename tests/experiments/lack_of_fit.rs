use banditcheck::bandit::{Arms, Instance, Noise, Params};
use banditcheck::numeric::Key;
use banditcheck::policy::rlb_lack_of_fit;
use banditcheck::sim::Game;

/// The decision and the pulls after some rounds, on arms of rank 2 in three badly scaled features.
fn play(bend: f64, sd: f64, variance: &str, rounds: u64) -> (Option<bool>, Vec<u64>) {
    let steps = (1..=30).map(f64::from);
    let arms = Arms::new(steps.clone().map(|t| [1e-3, 10.0 * t, 3.0 * t + 1.0])).unwrap();
    let means = steps.map(|t| 0.3 + 0.1 * t + bend * t * t).collect();
    let instance = Instance::new(arms, means, Noise::Gaussian { sd }).unwrap();
    let given = Params::new().with("k", 11.0).with("variance", variance);
    let params = rlb_lack_of_fit().settle(&given, &instance).unwrap();
    let mut policy = rlb_lack_of_fit().make();
    let outcome = Game::new(&instance, &params, rounds).play(&mut *policy, Key::new(0)).unwrap();
    (policy.chose_ucb(), outcome.pulls)
}

#[test]
fn it_spends_exactly_the_budget_of_rlb_on_twice_the_arms() {
    assert_eq!(play(0.0, 0.1, "known", 32).0, None);
    let (decision, mut pulls) = play(0.0, 0.1, "known", 33);
    pulls.retain(|&count| count > 0);
    pulls.sort_unstable();
    assert_eq!((decision, pulls), (Some(false), vec![5, 5, 5, 6, 6, 6]));
}

#[test]
fn it_tells_a_curve_from_a_line_with_dependent_features_and_even_without_noise() {
    for (sd, variance) in [(0.1, "known"), (0.1, "unknown"), (0.0, "known"), (0.0, "unknown")] {
        assert_eq!(play(0.0, sd, variance, 40).0, Some(false), "{sd} {variance}");
        assert_eq!(play(0.1, sd, variance, 40).0, Some(true), "{sd} {variance}");
    }
}
