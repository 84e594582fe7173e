//! Arithmetic that knows nothing of bandits: keyed random streams, exact rationals, ridge states.

pub(crate) mod exact;
mod random;
pub(crate) mod vector;

pub use exact::Exact;
pub use random::{Key, Stream};
