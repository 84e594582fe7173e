//! What the optimistic linear policies share: maximise `θ̂·x + r‖x‖_*`.

use super::misuse::{check_reward, not_started};
use crate::Result;
use crate::bandit::{Arms, Belief, Episode, Params, Policy};
use crate::numeric::kernel::{InstructionSet, Kernel};
use crate::numeric::{Volume, vector};

/// What tells one optimistic linear policy from another.
pub(crate) trait Rule: Sized + Send + 'static {
    /// Whether the features are `[x, 1]`.
    const OFFSET: bool = false;

    fn new(arms: &Arms, params: &Params) -> Result<Self>;

    fn lambda(&self) -> f64;

    /// The radius after `rounds` rewards. It must not fall as they or the determinant grow.
    fn radius(&self, rounds: u64, volume: Volume) -> f64;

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
    kernel: Kernel,
}

impl<R: Rule> Optimist<R> {
    pub fn new() -> Self {
        Self(None)
    }

    /// Learns `count` rewards of one arm, from their mean.
    pub fn observe_repeated(&mut self, arm: usize, count: u64, mean: f64) -> Result<()> {
        let state = self.0.as_mut().ok_or_else(not_started)?;
        check_reward(arm, state.arms.count(), mean)?;
        state.kernel.observe_repeated(arm, count, mean)
    }
}

impl<R: Rule> State<R> {
    /// The scores, if this is a first round with its own rule.
    #[inline]
    fn opening_scores(&self) -> Option<impl Iterator<Item = f64>> {
        let norm = self.rule.opening_norm().filter(|_| self.kernel.rounds() == 0)?;
        Some(self.arms.iter().map(move |x| norm * vector::norm(x)))
    }
}

impl<R: Rule> Policy for Optimist<R> {
    fn start(&mut self, episode: &Episode<'_>) -> Result<()> {
        self.0 = None;
        let arms = episode.arms.clone();
        let rule = R::new(&arms, episode.params)?;
        let features = if R::OFFSET { arms.with_offset()? } else { arms.clone() };
        let kernel = Kernel::new(InstructionSet::current()?, features.tiles(), rule.lambda())?;
        self.0 = Some(State { rule, arms, features, kernel });
        Ok(())
    }

    fn choose(&mut self) -> Result<usize> {
        let state = self.0.as_mut().ok_or_else(not_started)?;
        if let Some(scores) = state.opening_scores() {
            return Ok(vector::argmax(scores));
        }
        state.kernel.choose(|rounds, volume| state.rule.radius(rounds, volume))
    }

    fn observe(&mut self, arm: usize, reward: f64) -> Result<()> {
        let state = self.0.as_mut().ok_or_else(not_started)?;
        check_reward(arm, state.arms.count(), reward)?;
        state.kernel.observe(arm, reward)
    }

    fn scores(&mut self) -> Option<Vec<f64>> {
        let state = self.0.as_mut()?;
        if let Some(scores) = state.opening_scores() {
            return Some(scores.collect());
        }
        state.kernel.update_view();
        let radius = state.radius();
        let predictions = state.features.iter().map(|x| state.kernel.view().predict(x));
        Some(predictions.map(|(mean, width)| mean + radius * width).collect())
    }

    fn belief(&mut self) -> Option<&dyn Belief> {
        let state = self.0.as_mut()?;
        state.kernel.update_view();
        Some(state)
    }
}

impl<R: Rule> Belief for State<R> {
    fn estimate(&self) -> Vec<f64> {
        self.kernel.view().estimate()
    }

    fn radius(&self) -> f64 {
        self.rule.radius(self.kernel.rounds(), self.kernel.view().volume())
    }

    fn width(&self, arm: usize) -> f64 {
        self.kernel.view().width(self.features.get(arm))
    }

    fn distance(&self, theta: &[f64]) -> f64 {
        self.kernel.view().distance(theta)
    }
}
