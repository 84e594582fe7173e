//! A definition: the model may undershoot by a share of the gap, and never overshoots.

use banditcheck::misspec::{Definition, Law, Parameter, Sample};

pub struct Cautious;

impl Definition for Cautious {
    fn id(&self) -> &str {
        "cautious"
    }

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("rho", 0.0, 4.0)]
    }

    fn holds(&self, sample: &Sample, rho: &[f64]) -> bool {
        let floor = |f0| f0 - rho[0] * (sample.best_mean() - f0);
        sample.values().all(|(f, f0)| sample.at_most(floor(f0), f) && sample.at_most(f, f0))
    }

    fn laws(&self) -> Vec<Law> {
        vec![Law::MaxValue, Law::Maximizers, Law::SelfBounding]
    }
}

banditcheck::law_tests!(cautious, Cautious);
