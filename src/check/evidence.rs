//! Verdicts, and what stands behind them.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use super::Replay;
use crate::stats::Interval;

/// What the evidence says of a claim, or of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// A universal claim survived the search.
    NoCounterexample,
    /// A statistical claim was confirmed.
    Supported,
    /// A case meets every premise and breaks the conclusion.
    Refuted,
    /// There is not enough evidence to decide.
    Inconclusive,
    /// The claim says nothing: its bound never bites, or nothing meets its premises.
    Vacuous,
    /// The claim does not speak of this subject.
    NotApplicable,
}

impl Verdict {
    /// Whether the claim stands.
    pub fn holds(self) -> bool {
        matches!(self, Self::NoCounterexample | Self::Supported)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// How one case was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Basis {
    /// In exact rationals.
    Exact,
    /// In floating point, with a margin far above rounding.
    Margin,
    /// By a formula for the probability, cross-checked by simulation.
    ClosedForm,
    /// By an exact binomial test on fresh random streams.
    Simulation,
}

/// JSON has null for an infinity. A left side can only be infinitely low.
fn or_lowest<'de, D: Deserializer<'de>>(source: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(source)?.unwrap_or(f64::NEG_INFINITY))
}

/// A right side can only be infinitely high.
fn or_highest<'de, D: Deserializer<'de>>(source: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(source)?.unwrap_or(f64::INFINITY))
}

/// Independent trials of one case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Simulation {
    /// The number of trials.
    pub trials: u64,
    /// In how many the bad event happened.
    pub events: u64,
    /// The exact interval for its probability.
    pub interval: Interval,
    /// The probability that the claim allows.
    #[serde(deserialize_with = "or_highest")]
    pub allowed: f64,
}

/// The decision on one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The verdict on this case alone.
    pub verdict: Verdict,
    /// How it was reached.
    pub basis: Basis,
    /// The left side: for a bound that may fail with probability δ, its 1 − δ quantile.
    #[serde(deserialize_with = "or_lowest")]
    pub lhs: f64,
    /// The right side.
    #[serde(deserialize_with = "or_highest")]
    pub rhs: f64,
    /// The trials, for a claim about probabilities.
    pub simulation: Option<Simulation>,
}

/// How near a claim came to failing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Approach {
    /// The left side over the right. At 1 the bound is tight.
    #[serde(deserialize_with = "or_lowest")]
    pub ratio: f64,
    /// The left side.
    #[serde(deserialize_with = "or_lowest")]
    pub lhs: f64,
    /// The right side.
    #[serde(deserialize_with = "or_highest")]
    pub rhs: f64,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The verdict.
    pub verdict: Verdict,
    /// How many cases met the premises and were evaluated, climbing included.
    pub cases: u64,
    /// How many cases were drawn or listed, before any climbing.
    pub drawn: u64,
    /// How many of those met the premises.
    pub admitted: u64,
    /// How many of those had a bound that says nothing.
    pub vacuous: u64,
    /// The closest approach among cases where the bound bites, unless the claim was refuted.
    pub closest: Option<Approach>,
    /// The cases that were decided by trials. Each is one statistical decision.
    pub decisions: Vec<Judgement>,
    /// The counterexample, confirmed.
    pub witness: Option<Replay>,
    /// The verdict on the witness that refutes the claim which this one corrects.
    pub on_inherited_witness: Option<Verdict>,
    /// Why the verdict is not a plain pass or refutation.
    pub remark: Option<String>,
}

impl Evidence {
    pub(super) fn none() -> Self {
        Self {
            verdict: Verdict::Inconclusive,
            cases: 0,
            drawn: 0,
            admitted: 0,
            vacuous: 0,
            closest: None,
            decisions: Vec::new(),
            witness: None,
            on_inherited_witness: None,
            remark: None,
        }
    }

    /// Adds a confirmed counterexample, which settles the verdict.
    pub(super) fn refuted_by(self, witness: Replay) -> Self {
        Self {
            verdict: Verdict::Refuted,
            closest: None,
            witness: Some(witness),
            remark: None,
            ..self
        }
    }

    pub(super) fn undecided(self, why: impl fmt::Display) -> Self {
        Self { verdict: Verdict::Inconclusive, remark: Some(why.to_string()), ..self }
    }

    pub(super) fn decision_count(&self) -> usize {
        self.decisions.len() + usize::from(self.witness.is_some())
    }

    /// The share of drawn cases that met the premises and whose bound says nothing.
    pub(crate) fn vacuous_share(&self) -> f64 {
        self.vacuous as f64 / self.admitted.max(1) as f64
    }
}
