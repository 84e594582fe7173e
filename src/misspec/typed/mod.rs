//! Definitions and formulas that users type.

mod file;
mod formula;
mod number;
mod parse;
#[cfg(test)]
mod tests;

pub(crate) use file::Source;
pub use file::Typed;
pub(crate) use formula::{Formula, Kind, Scope};
pub(crate) use number::Rounded;
