//! Families of instances, and the adversary of the sparse lower bound.

mod adversary;
pub(crate) mod hard;
pub(crate) mod plan;
pub(crate) mod probes;
pub(crate) mod rounding;

pub use adversary::{Adversary, Attack};
