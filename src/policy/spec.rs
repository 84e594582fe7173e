//! A policy by name: how to make one, and which settings it takes.

use std::sync::Arc;

use crate::Result;
use crate::bandit::{Instance, Params, Policy};

/// A named recipe for a policy. Cloning is cheap.
#[derive(Clone)]
pub struct PolicySpec {
    id: String,
    summary: String,
    make: Arc<dyn Fn() -> Box<dyn Policy> + Send + Sync>,
}

impl PolicySpec {
    /// A policy that is given every setting as it comes.
    pub fn new<P: Policy + 'static>(
        id: &str,
        summary: &str,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(move || Box::new(make()) as Box<dyn Policy>);
        Self { id: id.to_owned(), summary: summary.to_owned(), make }
    }

    /// The name that `--policy` takes.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What the policy does, in one line.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// A new policy, ready for [`Policy::start`].
    pub fn make(&self) -> Box<dyn Policy> {
        (self.make)()
    }

    /// The settings that the policy runs with on this instance: those given, and defaults.
    pub fn settle(&self, given: &Params, _instance: &Instance) -> Result<Params> {
        Ok(given.clone())
    }
}
