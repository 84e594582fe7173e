//! What a policy is told, and what it shows of itself.

use super::{Arms, Params};
use crate::Result;

/// All that a policy knows when an episode starts. The means are not here.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Episode<'a> {
    /// The arms to choose among.
    pub arms: &'a Arms,
    /// The number of rounds, T.
    pub horizon: u64,
    /// The seed of any randomness that the policy uses.
    pub seed: u64,
    /// The policy's settings.
    pub params: &'a Params,
}

impl<'a> Episode<'a> {
    /// An episode from its parts.
    pub fn new(arms: &'a Arms, horizon: u64, seed: u64, params: &'a Params) -> Self {
        Self { arms, horizon, seed, params }
    }
}

/// A bandit algorithm. Every step may fail, since a policy may be another process.
pub trait Policy: Send {
    /// Forgets everything, and starts an episode.
    fn start(&mut self, episode: &Episode<'_>) -> Result<()>;

    /// The arm to pull now, from 0.
    fn choose(&mut self) -> Result<usize>;

    /// Learns a reward. The arm need not be the chosen one, and several may come in a row.
    fn observe(&mut self, arm: usize, reward: f64) -> Result<()>;

    /// The score of every arm behind the choice just made, if the policy has scores.
    fn scores(&mut self) -> Option<Vec<f64>> {
        None
    }

    /// The policy's confidence ellipsoid after the rewards so far, if it keeps one.
    fn belief(&mut self) -> Option<&dyn Belief> {
        None
    }

    /// For a policy that tests linearity and then commits: whether it fell back on UCB.
    /// `None` for any other policy, and before the test.
    fn chose_ucb(&self) -> Option<bool> {
        None
    }
}

/// A read-only view of a linear policy's confidence ellipsoid `‖θ − θ̂‖_V ≤ r`.
///
/// Vectors are in the policy's own features: `[x, 1]` for a policy that fits an offset.
pub trait Belief {
    /// The ridge estimate, `θ̂`.
    fn estimate(&self) -> Vec<f64>;

    /// The radius `r` that the next choice uses.
    fn radius(&self) -> f64;

    /// An arm's width, `‖x‖_* = √(xᵀV⁻¹x)`.
    fn width(&self, arm: usize) -> f64;

    /// `‖θ − θ̂‖_V`.
    fn distance(&self, theta: &[f64]) -> f64;
}
