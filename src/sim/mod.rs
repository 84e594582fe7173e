//! The one loop that plays a policy on an instance.

mod decision;
mod play;

pub(crate) use decision::{chooses_ucb, rlb_chooses_ucb};
pub use play::{Game, Outcome, Round};
