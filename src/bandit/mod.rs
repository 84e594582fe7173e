//! What a bandit problem is, and what a policy may see of it.

mod arms;
mod arms_json;
mod instance;
mod noise;
mod params;
mod policy;

pub use arms::Arms;
pub(crate) use arms_json::Numbers;
pub use instance::Instance;
pub(crate) use instance::fingerprint;
pub use noise::Noise;
pub use params::{Params, Value};
pub(crate) use policy::observe_each;
pub use policy::{Belief, Episode, Policy};
