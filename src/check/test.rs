//! Cases and a rule together, with the type of the cases hidden.

use std::sync::Arc;

use serde_json::Value;

use super::{
    Basis, Case, Cases, Chance, Effort, Evidence, Judgement, Premise, PremiseCheck, Replay, Sides,
    Verdict, Witness,
};
use crate::numeric::Key;
use crate::{Error, Result};

type Inequality<C> = Box<dyn Fn(&C) -> Result<Sides> + Send + Sync>;

pub(super) enum Rule<C> {
    Inequality(Inequality<C>),
    Chance(Chance<C>),
}

/// The executable part of a claim. [`Cases`] builds one. Cloning is cheap.
#[derive(Clone)]
pub struct Test {
    subject: Arc<dyn Subject>,
    twist: Twist,
}

/// How a test departs from its claim.
#[derive(Clone)]
pub(super) struct Twist {
    pub dropped: Option<String>,
    pub factor: f64,
}

/// What a search is asked to do.
pub(super) struct Request<'a> {
    /// The id that witnesses are to carry.
    pub id: &'a str,
    pub key: Key,
    pub effort: Effort,
    /// A case to decide whatever the search finds.
    pub hint: Option<&'a Value>,
}

trait Subject: Send + Sync {
    fn premises(&self) -> Vec<Premise>;
    fn is_statistical(&self) -> bool;
    fn search(&self, twist: &Twist, request: &Request<'_>) -> Result<Evidence>;
    fn replay(&self, twist: &Twist, witness: &Witness, key: Key) -> Result<Replay>;
}

impl Test {
    pub(super) fn new<C: Case>(cases: Cases<C>, rule: Rule<C>) -> Self {
        Self { subject: Arc::new((cases, rule)), twist: Twist { dropped: None, factor: 1.0 } }
    }

    /// The same test without one premise.
    pub fn dropping(&self, premise: &str) -> Result<Self> {
        let names: Vec<_> = self.subject.premises().into_iter().map(|known| known.name).collect();
        if !names.iter().any(|name| name == premise) {
            let names = names.join(", ");
            return Err(Error::Invalid(format!("no premise is named `{premise}`, only: {names}")));
        }
        let twist = Twist { dropped: Some(premise.to_owned()), factor: self.twist.factor };
        Ok(Self { twist, ..self.clone() })
    }

    /// The same test with its right side multiplied by a positive factor.
    pub fn tightened(&self, factor: f64) -> Result<Self> {
        if !(factor.is_finite() && factor > 0.0) {
            return Err(Error::Invalid(format!("the factor is {factor}, and must be positive")));
        }
        let mut test = self.clone();
        test.twist.factor *= factor;
        Ok(test)
    }

    /// The premises in force.
    pub fn premises(&self) -> Vec<Premise> {
        let mut premises = self.subject.premises();
        premises.retain(|premise| self.twist.keeps(premise));
        premises
    }

    /// The verdict that the test gives when its claim holds.
    pub(super) fn passing_verdict(&self) -> Verdict {
        if self.subject.is_statistical() { Verdict::Supported } else { Verdict::NoCounterexample }
    }

    /// Searches for a counterexample. Any that it finds carries `id`, which also keys the search.
    pub fn search(&self, id: &str, seed: u64, effort: Effort) -> Result<Evidence> {
        self.run(&Request { id, key: Key::new(seed).child(id), effort, hint: None })
    }

    pub(super) fn run(&self, request: &Request<'_>) -> Result<Evidence> {
        self.subject.search(&self.twist, request)
    }

    /// Evaluates a witness. Trials use streams that no search has seen.
    pub fn replay(&self, witness: &Witness, seed: u64) -> Result<Replay> {
        let key = Key::new(seed).child(&witness.claim).child("replay");
        self.subject.replay(&self.twist, witness, key)
    }
}

impl Twist {
    fn keeps(&self, premise: &Premise) -> bool {
        self.dropped.as_ref() != Some(&premise.name)
    }
}

impl<C: Case> Subject for (Cases<C>, Rule<C>) {
    fn premises(&self) -> Vec<Premise> {
        self.0.premises.iter().map(|(premise, _)| premise.clone()).collect()
    }

    fn is_statistical(&self) -> bool {
        matches!(self.1, Rule::Chance(_))
    }

    fn search(&self, twist: &Twist, request: &Request<'_>) -> Result<Evidence> {
        Examiner { cases: &self.0, rule: &self.1, twist }.hunt(request)
    }

    fn replay(&self, twist: &Twist, witness: &Witness, key: Key) -> Result<Replay> {
        let examiner = Examiner { cases: &self.0, rule: &self.1, twist };
        let case = examiner.read(&witness.case)?;
        let judgement = match examiner.judge(&case, key) {
            Err(Error::Numeric(_) | Error::Invalid(_)) if !examiner.admits(&case) => None,
            judged => Some(judged?),
        };
        Ok(examiner.record(witness.clone(), &case, judgement.as_ref()))
    }
}

/// How near one case looks to refuting a claim.
#[derive(Clone, Copy, Debug)]
pub(super) struct Score {
    pub lhs: f64,
    pub rhs: f64,
    pub ratio: f64,
    pub exceeded: bool,
    pub vacuous: bool,
    pub closed_form: Option<f64>,
}

impl Score {
    pub fn of(sides: &Sides) -> Self {
        let (exceeded, ratio) = (sides.exceeded(), sides.ratio());
        let vacuous = sides.is_vacuous() && !exceeded;
        Self { lhs: sides.lhs, rhs: sides.rhs, ratio, exceeded, vacuous, closed_form: None }
    }
}

/// A test as it applies to single cases.
pub(super) struct Examiner<'a, C> {
    pub cases: &'a Cases<C>,
    pub rule: &'a Rule<C>,
    pub twist: &'a Twist,
}

impl<C: Case> Examiner<'_, C> {
    /// A stored case, once it is known to be safe to evaluate.
    pub fn read(&self, stored: &Value) -> Result<C> {
        let unfit =
            |why: &dyn std::fmt::Display| Error::invalid(format!("the case is unfit: {why}"));
        let case = C::deserialize(stored).map_err(|error| unfit(&error))?;
        match self.cases.shapes.iter().find(|(_, holds)| !holds(&case)) {
            Some((condition, _)) => Err(unfit(&format_args!("it needs {condition}"))),
            None => Ok(case),
        }
    }

    fn premises(&self, case: &C) -> impl Iterator<Item = (&Premise, bool)> {
        let kept = self.cases.premises.iter().filter(|(premise, _)| self.twist.keeps(premise));
        kept.map(move |(premise, holds)| (premise, holds(case)))
    }

    pub fn admits(&self, case: &C) -> bool {
        self.cases.shapes.iter().all(|(_, holds)| holds(case))
            && self.premises(case).all(|(_, met)| met)
    }

    /// `None` if the case breaks a premise.
    pub fn score(&self, case: &C, key: Key) -> Result<Option<Score>> {
        if !self.admits(case) {
            return Ok(None);
        }
        let score = match self.rule {
            Rule::Inequality(sides) => sides(case)
                .and_then(|sides| sides.checked(self.twist.factor))
                .map(|sides| Score::of(&sides)),
            Rule::Chance(chance) => chance.score(case, self.twist.factor, key),
        };
        score.map(Some).map_err(|error| match error {
            Error::Numeric(why) => {
                let case = serde_json::to_string(case).unwrap_or_default();
                Error::Numeric(format!("{why}, in the case {case}"))
            }
            other => other,
        })
    }

    pub fn judge(&self, case: &C, key: Key) -> Result<Judgement> {
        let sides = match self.rule {
            Rule::Inequality(sides) => sides(case)?.checked(self.twist.factor)?,
            Rule::Chance(chance) => return chance.judge(case, self.twist.factor, key),
        };
        let verdict = match Score::of(&sides) {
            Score { exceeded: true, .. } => Verdict::Refuted,
            Score { vacuous: true, .. } => Verdict::Vacuous,
            _ => Verdict::NoCounterexample,
        };
        let basis = if sides.is_exact() { Basis::Exact } else { Basis::Margin };
        Ok(Judgement { verdict, basis, lhs: sides.lhs, rhs: sides.rhs, simulation: None })
    }

    pub fn record(&self, witness: Witness, case: &C, judgement: Option<&Judgement>) -> Replay {
        let check = |(premise, met): (&Premise, bool)| {
            let Premise { name, condition } = premise.clone();
            PremiseCheck { name, condition, met }
        };
        let premises: Vec<_> = self.premises(case).map(check).collect();
        let broken = judgement.is_some_and(|judgement| judgement.verdict == Verdict::Refuted);
        Replay {
            witness,
            violated: broken && premises.iter().all(|premise| premise.met),
            lhs: judgement.map(|judgement| judgement.lhs),
            rhs: judgement.map(|judgement| judgement.rhs),
            basis: judgement.map(|judgement| judgement.basis),
            simulation: judgement.and_then(|judgement| judgement.simulation),
            premises,
        }
    }
}
