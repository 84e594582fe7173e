//! Arithmetic that knows nothing of bandits: keyed random streams, exact rationals, ridge states.

pub(crate) mod exact;
pub(crate) mod kernel;
mod normal;
mod plain_ridge;
mod random;
mod ridge;
mod span;
mod tournament;
pub(crate) mod vector;

pub use exact::Exact;
pub use kernel::InstructionSet;
pub(crate) use plain_ridge::PlainRidge;
pub use random::{Key, Stream};
pub(crate) use ridge::{Ridge, Volume};
pub(crate) use span::Span;
pub(crate) use tournament::Tournament;
