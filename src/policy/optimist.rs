//! What the optimistic linear policies share: maximise `θ̂·x + r‖x‖_*`.

use super::misuse::{check_reward, not_started};
use crate::bandit::{Arms, Belief, Episode, Params, Policy};
use crate::numeric::{Ridge, vector};
use crate::{Error, Result};

/// What tells one optimistic linear policy from another.
pub(crate) trait Rule: Sized + Send + 'static {
    /// Whether the features are `[x, 1]`.
    const OFFSET: bool = false;

    fn new(arms: &Arms, params: &Params) -> Result<Self>;

    fn lambda(&self) -> f64;

    /// The radius after `rounds` rewards, when `log(det V / det λI)` is `log_det`. It must not
    /// fall as either grows.
    fn radius(&self, rounds: u64, log_det: f64) -> f64;

    /// `C_w`, if the first round maximises `C_w‖x‖` over the arms as given.
    fn opening_norm(&self) -> Option<f64> {
        None
    }
}

/// The optimistic linear policy with a given rule.
pub(crate) struct Optimist<R>(Option<State<R>>);

struct State<R> {
    rule: R,
    arms: Arms,
    features: Arms,
    ridge: Ridge,
    rounds: u64,
}

impl<R: Rule> Optimist<R> {
    pub fn new() -> Self {
        Self(None)
    }

    /// Learns `count` rewards of one arm, from their mean.
    pub fn observe_repeated(&mut self, arm: usize, count: u64, mean: f64) -> Result<()> {
        let state = self.0.as_mut().ok_or_else(not_started)?;
        check_reward(arm, state.arms.count(), mean)?;
        state.rounds += count;
        state.ridge.add_repeated(state.features.get(arm), count as f64, mean)
    }
}

impl<R: Rule> State<R> {
    fn scores(&self) -> Vec<f64> {
        if let (0, Some(norm)) = (self.rounds, self.rule.opening_norm()) {
            return self.arms.iter().map(|x| norm * vector::norm(x)).collect();
        }
        let radius = self.radius();
        let predictions = self.features.iter().map(|x| self.ridge.predict(x));
        predictions.map(|(mean, width)| mean + radius * width).collect()
    }
}

impl<R: Rule> Policy for Optimist<R> {
    fn start(&mut self, episode: &Episode<'_>) -> Result<()> {
        let arms = episode.arms.clone();
        let rule = R::new(&arms, episode.params)?;
        let features = if R::OFFSET { arms.with_offset()? } else { arms.clone() };
        let ridge = Ridge::new(features.dimension(), rule.lambda());
        self.0 = Some(State { rule, arms, features, ridge, rounds: 0 });
        Ok(())
    }

    fn choose(&mut self) -> Result<usize> {
        let scores = self.0.as_ref().ok_or_else(not_started)?.scores();
        if !scores.iter().all(|score| score.is_finite()) {
            return Err(Error::Numeric("a score overflowed: rescale the instance".into()));
        }
        Ok(vector::argmax(scores))
    }

    fn observe(&mut self, arm: usize, reward: f64) -> Result<()> {
        self.observe_repeated(arm, 1, reward)
    }

    fn scores(&mut self) -> Option<Vec<f64>> {
        self.0.as_ref().map(State::scores)
    }

    fn belief(&mut self) -> Option<&dyn Belief> {
        self.0.as_ref().map(|state| state as &dyn Belief)
    }
}

impl<R: Rule> Belief for State<R> {
    fn estimate(&self) -> Vec<f64> {
        self.ridge.estimate()
    }

    fn radius(&self) -> f64 {
        self.rule.radius(self.rounds, self.ridge.log_det_ratio())
    }

    fn width(&self, arm: usize) -> f64 {
        self.ridge.width(self.features.get(arm))
    }

    fn distance(&self, theta: &[f64]) -> f64 {
        self.ridge.distance(theta)
    }
}
