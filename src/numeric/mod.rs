//! Arithmetic that knows nothing of bandits: keyed random streams, exact rationals, ridge states.

pub(crate) mod exact;
mod normal;
mod plain_ridge;
mod random;
mod ridge;
mod span;
pub(crate) mod vector;

pub use exact::Exact;
pub(crate) use plain_ridge::PlainRidge;
pub use random::{Key, Stream};
pub(crate) use ridge::Ridge;
pub(crate) use span::Span;
