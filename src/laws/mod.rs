//! What follows from a definition: its laws, its relation to others, which policies survive it,
//! and whether an instance meets it.
//!
//! ```
//! use banditcheck::catalog::Catalog;
//! use banditcheck::check::{Effort, Settings, Verdict};
//!
//! let catalog = Catalog::builtin();
//! let (exact, uniform) = (catalog.definition("realizable")?, catalog.definition("uniform")?);
//! let found = banditcheck::laws::compare(exact, uniform, &Settings::new(0, Effort::Quick))?;
//! let verdicts = found.implications.map(|implication| implication.verdict);
//! assert_eq!(verdicts, [Verdict::NoCounterexample, Verdict::Refuted]);
//! # Ok::<(), banditcheck::Error>(())
//! ```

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
