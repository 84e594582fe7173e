//! How hard to look.

use serde::{Deserialize, Serialize};

/// How much work a check may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effort {
    /// For every edit
    Quick,
    /// For every commit
    #[default]
    Standard,
    /// For a claim that nobody has audited
    Deep,
}

/// The settings of a check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The seed of all randomness.
    pub seed: u64,
    /// How much work to do.
    pub effort: Effort,
    /// Whether to ignore saved witnesses, and search for them again.
    pub fresh: bool,
}

impl Settings {
    /// Settings that use saved witnesses.
    pub fn new(seed: u64, effort: Effort) -> Self {
        Self { seed, effort, fresh: false }
    }

    /// These settings, with saved witnesses ignored or not.
    #[must_use]
    pub fn fresh(self, fresh: bool) -> Self {
        Self { fresh, ..self }
    }
}
