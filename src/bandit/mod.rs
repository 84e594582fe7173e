//! What a bandit problem is, and what a policy may see of it.

mod arms;
mod instance;
mod noise;
mod params;
mod policy;

pub use arms::Arms;
pub use instance::Instance;
pub use noise::Noise;
pub use params::{Params, Value};
pub use policy::{Belief, Episode, Policy};
