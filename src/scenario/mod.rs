//! Families of instances, the formulas that hold on them, and the adversary of the sparse lower
//! bound.

mod adversary;
pub(crate) mod hard;
pub(crate) mod liu;
pub(crate) mod plan;
pub(crate) mod probes;
pub(crate) mod rounding;
pub(crate) mod synthetic;

pub use adversary::{Adversary, Attack};
