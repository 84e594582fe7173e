//! Long studies in shares that run apart, and merge into the result of one run.
//!
//! ```
//! use banditcheck::catalog::Catalog;
//! use banditcheck::check::{self, Settings};
//! use banditcheck::shard::{self, Shard};
//! use banditcheck::store;
//!
//! let claims = Catalog::builtin().select(&["liu.potential", "ghosh.miss"])?;
//! let (settings, folder) = (Settings::default(), tempfile::tempdir().unwrap());
//! let files = [0, 1].map(|index| folder.path().join(format!("shard-{index}.json")));
//! for (index, file) in (0..).zip(&files) {
//!     shard::verify(&claims, &settings, Shard::new(index, 2)?)?.save(file)?;
//! }
//! let whole = check::verify(&claims, &settings)?;
//! assert_eq!(store::to_json(&shard::merge(&files)?)?, store::to_json(&whole)?);
//! # Ok::<(), banditcheck::Error>(())
//! ```

mod merge;
mod part;

pub use merge::{Merged, merge};
pub use part::{Part, reproduce, simulate, verify};

pub use crate::work::Shard;
