//! The checks on regret: against a baseline, and of a policy by itself.

mod baseline;
mod compare;
mod health;
mod problem;

pub(super) use baseline::Baseline;
pub(super) use compare::compare;
pub(super) use health::{HEALTH_IDS, health};

/// With fewer runs, no exact interval bounds a median at the level of a decision.
pub(super) const FEWEST_RUNS: usize = 32;
