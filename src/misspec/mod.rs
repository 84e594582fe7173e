//! Definitions of misspecification: when a linear model counts as close to the true means.

mod definition;
mod gap_adjusted;
mod grid;
mod probes;
mod realizable;
mod sample;
mod uniform;
mod weak_gap_adjusted;

use std::sync::Arc;

pub use definition::{Definition, Parameter};
pub use gap_adjusted::GapAdjusted;
#[allow(unused_imports)]
pub(crate) use probes::{probe_miss, probe_tuples};
pub use realizable::Realizable;
pub use sample::Sample;
pub use uniform::Uniform;
pub use weak_gap_adjusted::WeakGapAdjusted;

/// The definitions that ship with the crate.
pub fn builtin() -> Vec<Arc<dyn Definition>> {
    vec![Arc::new(Realizable), Arc::new(Uniform), Arc::new(GapAdjusted), Arc::new(WeakGapAdjusted)]
}
