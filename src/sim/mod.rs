//! The one loop that plays a policy on an instance.

mod play;

pub use play::{Game, Outcome, Round};
