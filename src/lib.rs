//! Puts the theory of misspecified linear bandits to the test.
//!
//! | To | Start at |
//! |---|---|
//! | check the papers' claims, or add to them | [`catalog::Catalog`], [`check`] |
//! | run a policy on an instance | [`sim`], [`policy`], [`data`] |
//! | study a definition of misspecification | [`misspec`], [`laws`] |
//! | gate a change to a policy | [`gate`] |
//! | reproduce the papers' figures | [`experiments`] |
//! | split a long study among machines | [`shard`] |
//! | show or save any result | [`report`], [`store`] |

// In layers: a module imports only from the groups above its own.
mod error;
mod limits;
pub mod store;
mod work;

pub mod numeric;
pub mod search;
pub mod stats;

pub mod bandit;

pub mod data;
pub mod misspec;
pub mod policy;

pub mod sim;

pub mod check;
pub mod scenario;

mod claims;
pub mod experiments;
pub mod gate;
pub mod laws;

pub mod catalog;
pub mod shard;

pub mod report;

#[cfg(feature = "cli")]
pub mod cli;

pub use error::{Error, Result};
