//! A policy: pull each arm once, then the best average so far.

use banditcheck::Result;
use banditcheck::bandit::{Episode, Policy};
use banditcheck::policy::PolicySpec;

#[derive(Default)]
struct FollowTheLeader {
    /// Each arm's pulls and total reward.
    seen: Vec<(f64, f64)>,
}

impl Policy for FollowTheLeader {
    fn start(&mut self, episode: &Episode<'_>) -> Result<()> {
        self.seen = vec![(0.0, 0.0); episode.arms.count()];
        Ok(())
    }

    fn choose(&mut self) -> Result<usize> {
        let score = |arm: usize| match self.seen[arm] {
            (0.0, _) => f64::INFINITY,
            (pulls, total) => total / pulls,
        };
        Ok((0..self.seen.len()).min_by(|&a, &b| score(b).total_cmp(&score(a))).unwrap_or(0))
    }

    fn observe(&mut self, arm: usize, reward: f64) -> Result<()> {
        self.seen[arm].0 += 1.0;
        self.seen[arm].1 += reward;
        Ok(())
    }
}

pub fn leader() -> PolicySpec {
    PolicySpec::new("leader", "each arm once, then the best average", FollowTheLeader::default)
}

#[test]
fn without_noise_it_pays_each_gap_once() -> Result<()> {
    use banditcheck::bandit::{Arms, Instance, Noise, Params};
    use banditcheck::{numeric::Key, sim::Game};

    let arms = Arms::new([[1.0], [2.0], [3.0]])?;
    let instance = Instance::new(arms, vec![0.25, 1.0, 0.5], Noise::Gaussian { sd: 0.0 })?;
    let params = Params::new();
    let outcome = Game::new(&instance, &params, 100).play(&mut *leader().make(), Key::new(0))?;
    assert_eq!(outcome.regret, 1.25);
    Ok(())
}
