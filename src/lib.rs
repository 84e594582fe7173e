//! Puts the theory of misspecified linear bandits to the test.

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

pub mod report;

#[cfg(feature = "cli")]
pub mod cli;

pub use error::{Error, Result};
