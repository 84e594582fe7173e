//! A definition with other ranges for its parameters.

use std::sync::Arc;

use super::{Definition, Domain, Fit, Law, Parameter, Sample, Target};
use crate::search::Draw;
use crate::{Error, Result};

/// The definition with the named parameter in `[low, high]`. If that reaches past the old range,
/// it no longer promises any law.
pub fn narrowed(
    definition: &Arc<dyn Definition>,
    name: &str,
    low: f64,
    high: f64,
) -> Result<Arc<dyn Definition>> {
    let mut parameters = definition.parameters();
    let known: Vec<_> = parameters.iter().map(|known| format!("`{}`", known.name)).collect();
    let Some(parameter) = parameters.iter_mut().find(|known| known.name == name) else {
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        let id = definition.id();
        return Err(Error::Invalid(format!("`{id}` has no parameter `{name}`: it has {known}")));
    };
    let within = parameter.low <= low && high <= parameter.high;
    (parameter.low, parameter.high) = (low, high);
    parameter.check()?;
    let laws = if within { definition.laws() } else { Vec::new() };
    Ok(Arc::new(Narrowed { inner: Arc::clone(definition), parameters, laws }))
}

struct Narrowed {
    inner: Arc<dyn Definition>,
    parameters: Vec<Parameter>,
    laws: Vec<Law>,
}

impl Definition for Narrowed {
    fn id(&self) -> &str {
        self.inner.id()
    }

    fn summary(&self) -> &str {
        self.inner.summary()
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.parameters.clone()
    }

    fn holds(&self, sample: &Sample, parameters: &[f64]) -> bool {
        self.inner.holds(sample, parameters)
    }

    fn holds_exactly(&self, sample: &Sample, parameters: &[f64]) -> Option<bool> {
        self.inner.holds_exactly(sample, parameters)
    }

    fn domain(&self) -> Domain {
        self.inner.domain()
    }

    fn laws(&self) -> Vec<Law> {
        self.laws.clone()
    }

    fn generate(&self, draw: &mut Draw<'_>, parameters: &[f64]) -> Result<Sample> {
        self.inner.generate(draw, parameters)
    }

    fn tightest(&self, target: &Target<'_>, held: &[f64]) -> Result<Fit> {
        self.inner.tightest(target, held)
    }

    fn toml(&self) -> Option<&str> {
        self.inner.toml()
    }
}
