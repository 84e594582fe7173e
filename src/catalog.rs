//! Everything that can be named on the command line, which users can add to.

use crate::policy::{self, PolicySpec};
use crate::{Error, Result};

/// A run-time list of claims, policies and definitions.
#[derive(Clone)]
pub struct Catalog {
    policies: Vec<PolicySpec>,
}

impl Catalog {
    /// All that ships with the crate.
    pub fn builtin() -> Self {
        Self { policies: policy::builtin() }
    }

    /// This catalogue with one more policy. It replaces any of the same id.
    #[must_use]
    pub fn with_policy(mut self, policy: PolicySpec) -> Self {
        self.policies.retain(|known| known.id() != policy.id());
        self.policies.push(policy);
        self
    }

    /// The policy with this id.
    pub fn policy(&self, id: &str) -> Result<&PolicySpec> {
        self.policies.iter().find(|policy| policy.id() == id).ok_or_else(|| Error::invalid(id))
    }
}
