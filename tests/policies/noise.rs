//! Goodness of fit of each noise, as the simulator draws it: one stream for each pull.

use banditcheck::bandit::{Arms, Instance, Noise};
use banditcheck::numeric::Key;
use banditcheck::policy;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::{assert_fits, pulls, random_instance};

fn rewards(noise: Noise, mean: f64, count: u64) -> impl Iterator<Item = f64> {
    let instance = Instance::new(Arms::new([[1.0]]).unwrap(), vec![mean], noise).unwrap();
    (0..count).map(move |pull| instance.reward(0, pull, Key::new(0)))
}

fn histogram(cells: usize, values: impl Iterator<Item = usize>) -> Vec<u64> {
    let mut counts = vec![0; cells];
    values.for_each(|cell| counts[cell] += 1);
    counts
}

#[test]
fn gaussian_rewards_fit_out_to_the_far_tails() {
    let standard = rewards(Noise::Gaussian { sd: 3.0 }, 5.0, 10_000_000).map(|y| (y - 5.0) / 3.0);
    // Cells a tenth wide, and one for each tail beyond 4.2.
    let counts = histogram(86, standard.map(|z| (10.0 * z + 43.0).clamp(0.0, 85.0) as usize));
    let below = |cell: usize| match cell {
        0 => 0.0,
        86 => 1.0,
        _ => Normal::standard().cdf((cell as f64 - 43.0) / 10.0),
    };
    assert_fits(&counts, |cell| below(cell + 1) - below(cell));
}

#[test]
fn bounded_rewards_fit() {
    let uniform = rewards(Noise::Uniform { half_width: 2.0 }, 2.0, 100_000);
    assert_fits(&histogram(40, uniform.map(|y| (10.0 * y).floor() as isize as usize)), |_| 0.025);
    let bernoulli = rewards(Noise::Bernoulli, 0.2, 100_000);
    assert_fits(&histogram(2, bernoulli.map(|y| y as usize)), |cell| [0.8, 0.2][cell]);
    let labels =
        rewards(Noise::Empirical { labels: vec![vec![0.0, 1.0, 1.0, 2.0]].into() }, 1.0, 100_000);
    assert_fits(&histogram(3, labels.map(|y| y as usize)), |cell| [0.25, 0.5, 0.25][cell]);
}

#[test]
fn neighbouring_arms_pulls_and_runs_are_independent() {
    let instance = random_instance(2, 1, 0.0);
    let high = |arm: usize, pull, run| {
        usize::from(instance.reward(arm, pull, Key::new(0).index(run)) > instance.means()[arm])
    };
    let cell = |run: u64| {
        high(0, 0, 2 * run)
            + 2 * high(0, 1, 2 * run)
            + 4 * high(1, 0, 2 * run)
            + 8 * high(0, 0, 2 * run + 1)
    };
    assert_fits(&histogram(16, (0..100_000).map(cell)), |_| 1.0 / 16.0);
}

#[test]
fn uniform_play_is_uniform() {
    let pulled = pulls(&policy::uniform(), &random_instance(7, 1, 0.0), "", 50_000, 0);
    assert_fits(&histogram(7, pulled.into_iter()), |_| 1.0 / 7.0);
}
