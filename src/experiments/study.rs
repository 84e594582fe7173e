//! What an experiment gives: figures beside the paper's, the choices behind them, and curves.

use std::fmt::Display;

use serde::Serialize;

use super::Experiment;
use crate::stats::{Interval, approximate_mean_interval, binomial_interval};

/// Every interval is at 95%.
const ERROR: f64 = 0.05;

/// The result of [`super::reproduce`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reproduction {
    /// The seed.
    pub seed: u64,
    /// Whether the sizes were small, in place of the papers'.
    pub quick: bool,
    /// Each experiment's result.
    pub experiments: Vec<Study>,
}

/// One experiment's result.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Study {
    /// The experiment's name.
    pub id: &'static str,
    /// Where it is printed.
    pub source: &'static str,
    /// What it asks.
    pub question: &'static str,
    /// What it ran on, and what a reader must know of that.
    pub notes: Vec<String>,
    /// Our figures, and the paper's.
    pub figures: Vec<Figure>,
    /// Every setting that the paper leaves open.
    pub choices: Vec<Choice>,
    pub(crate) plots: Vec<Chart>,
}

/// One measured quantity.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// What was measured.
    pub quantity: String,
    /// The paper's value, if it prints one.
    pub printed: Option<f64>,
    /// Our value.
    pub ours: f64,
    /// Its 95% interval: exact for a rate, approximate for a mean, and none if it was computed.
    pub interval: Option<Interval>,
    /// How many runs it rests on.
    pub runs: Option<u64>,
    /// How it compares with the printed value.
    pub agreement: Option<Agreement>,
}

/// How our figure compares with a printed one, by our 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Agreement {
    /// Ours bears it out.
    Agrees,
    /// Ours rules it out, under our choices.
    Differs,
    /// There were too few runs to tell.
    Unresolved,
    /// It was measured on the paper's own data, so ours need not match.
    DependsOnData,
}

/// A setting that the paper leaves open.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The setting.
    pub setting: &'static str,
    /// What we chose.
    pub ours: String,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Chart {
    pub name: String,
    pub title: String,
    pub labels: [&'static str; 2],
    pub logarithmic: bool,
    pub curves: Vec<Curve>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Curve {
    pub label: String,
    pub points: Vec<(f64, f64)>,
    pub band: Vec<(f64, f64)>,
    pub dashed: bool,
}

impl Study {
    pub(super) fn of(experiment: Experiment) -> Self {
        Self {
            id: experiment.id(),
            source: experiment.source(),
            question: experiment.summary(),
            notes: Vec::new(),
            figures: Vec::new(),
            choices: Vec::new(),
            plots: Vec::new(),
        }
    }

    pub(super) fn choose(&mut self, setting: &'static str, ours: impl Display) {
        self.choices.push(Choice { setting, ours: ours.to_string() });
    }
}

impl Figure {
    pub(super) fn computed(quantity: impl Display, ours: f64) -> Self {
        let quantity = quantity.to_string();
        Self { quantity, printed: None, ours, interval: None, runs: None, agreement: None }
    }

    pub(super) fn rate(quantity: impl Display, events: u64, runs: u64) -> Self {
        let interval = Some(binomial_interval(events, runs, ERROR));
        Self { interval, runs: Some(runs), ..Self::computed(quantity, events as f64 / runs as f64) }
    }

    pub(super) fn mean(quantity: impl Display, values: &[f64]) -> Self {
        let (mean, interval) = approximate_mean_interval(values, ERROR);
        let (interval, runs) = (Some(interval), Some(values.len() as u64));
        Self { interval, runs, ..Self::computed(quantity, mean) }
    }

    pub(super) fn beside(self, printed: f64, agreement: Agreement) -> Self {
        Self { printed: Some(printed), agreement: Some(agreement), ..self }
    }

    /// Compares with a printed value that is read as a ceiling.
    pub(super) fn at_most(self, printed: f64) -> Self {
        let (lower, upper) = self.interval.map_or((self.ours, self.ours), |i| (i.lower, i.upper));
        let agreement = match printed {
            _ if upper <= printed => Agreement::Agrees,
            _ if lower > printed => Agreement::Differs,
            _ => Agreement::Unresolved,
        };
        self.beside(printed, agreement)
    }
}

impl Curve {
    pub fn line(label: impl Display, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().collect();
        Self { label: label.to_string(), points, band: Vec::new(), dashed: false }
    }

    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }
}
