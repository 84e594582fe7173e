//! What follows from a definition: its laws, its relation to others, which policies survive it,
//! and whether an instance meets it.

mod classify;
mod compare;
mod conjecture;
mod frontier;
mod generate;
mod guarantees;
mod members;
mod saved;
mod statements;
mod suite;

pub use classify::{Classification, Classified, classify};
pub use compare::{Comparison, Implication, compare};
pub use conjecture::Conjecture;
pub use frontier::{Frontier, FrontierPoint, FrontierRow, Sweep};
pub use generate::{Generated, generate};
pub use guarantees::{Guarantee, Outlook};
pub use saved::Counterexample;
pub use suite::{LawFinding, LawReport, assert_law, check_laws};
