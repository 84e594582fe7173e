//! A gate for changes to a policy: does it follow its formula, and has its regret grown?
//!
//! In a test, the gate is one line:
//!
//! ```
//! use banditcheck::gate::Gate;
//! use banditcheck::policy;
//! # let my_policy = policy::ucb1();
//! Gate::new(my_policy).like(policy::ucb1()).assert();
//! ```

mod conformance;
mod regret;
mod report;
mod subject;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

pub use conformance::Failure;
pub(crate) use conformance::{Case, Evidence, Step};
pub use report::{Check, Outcome, Report, Status};

use crate::bandit::{Instance, Params};
use crate::check::Effort;
use crate::policy::PolicySpec;
use crate::{Error, Result, limits};
use regret::Baseline;
use subject::Subject;

/// What to check of a policy. With neither a reference nor a baseline, the gate checks that the
/// policy learns and is reproducible, and measures it under each kind of misspecification.
#[derive(Clone, Debug)]
#[must_use = "a gate does nothing until `run` or `assert`"]
pub struct Gate {
    policy: PolicySpec,
    params: Params,
    like: Option<PolicySpec>,
    baseline: Option<PathBuf>,
    save_baseline: Option<PathBuf>,
    witness_dir: Option<PathBuf>,
    instances: Vec<(String, Instance)>,
    expected_failures: Vec<String>,
    tolerance: Option<f64>,
    margin: f64,
    horizon: Option<u64>,
    runs: Option<usize>,
    contexts: bool,
    effort: Effort,
    seed: u64,
}

impl Gate {
    /// The share by which regret may grow, unless [`Self::margin`] says otherwise.
    pub(crate) const MARGIN: f64 = 0.2;

    /// A gate for this policy, at standard effort and seed 0.
    pub fn new(policy: PolicySpec) -> Self {
        Self {
            policy,
            params: Params::new(),
            like: None,
            baseline: None,
            save_baseline: None,
            witness_dir: None,
            instances: Vec::new(),
            expected_failures: Vec::new(),
            tolerance: None,
            margin: Self::MARGIN,
            horizon: None,
            runs: None,
            contexts: false,
            effort: Effort::default(),
            seed: 0,
        }
    }

    /// Tests conformance to a reference policy.
    pub fn like(self, reference: PolicySpec) -> Self {
        Self { like: Some(reference), ..self }
    }

    /// Tests for more regret than a saved baseline has, on its instances and with its luck.
    pub fn baseline(self, path: impl AsRef<Path>) -> Self {
        Self { baseline: Some(path.as_ref().to_owned()), ..self }
    }

    /// Records the policy's regrets as a baseline, provided that every check passes.
    pub fn save_baseline(self, path: impl AsRef<Path>) -> Self {
        Self { save_baseline: Some(path.as_ref().to_owned()), ..self }
    }

    /// Saves each unexpected failure of conformance in this folder, for [`Failure::load`].
    pub fn witness_dir(self, folder: impl AsRef<Path>) -> Self {
        Self { witness_dir: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Fixes some settings. Conformance varies the others, and regret takes their defaults.
    pub fn params(self, params: Params) -> Self {
        Self { params, ..self }
    }

    /// Adds an instance of your own to those on which regret is measured.
    pub fn instance(mut self, name: &str, instance: Instance) -> Self {
        self.instances.push((name.to_owned(), instance));
        self
    }

    /// Lets a check fail, and fails the gate once it no longer does.
    pub fn expect_failure(mut self, check: &str) -> Self {
        self.expected_failures.push(check.to_owned());
        self
    }

    /// Sets the relative slack on scores. It is 1e-6, or 1e-4 for a policy that declares single
    /// precision, and an allowance for the problem's conditioning comes on top.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// Sets the share by which regret may grow. It is 0.2.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// Sets the rounds in each run of a new baseline, or of the checks that need none.
    pub fn horizon(self, horizon: u64) -> Self {
        Self { horizon: Some(horizon), ..self }
    }

    /// Sets the runs on each instance of a new baseline, or of the checks that need none.
    pub fn runs(self, runs: usize) -> Self {
        Self { runs: Some(runs), ..self }
    }

    /// Gives each round a context, as the two disjoint references do without being asked.
    pub fn contexts(self, contexts: bool) -> Self {
        Self { contexts, ..self }
    }

    /// Sets how much work to do.
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Sets the seed of all randomness but a baseline's, which has its own.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs the checks. A policy that fails or panics gives a report whose outcome is
    /// [`Outcome::Error`]; an `Err` is for bad options and files.
    pub fn run(&self) -> Result<Report> {
        let baseline = self.baseline.as_deref().map(Baseline::load).transpose()?;
        self.refuse_nonsense(baseline.as_ref())?;
        let mut report = Report::new(self);
        let checked = catch_unwind(AssertUnwindSafe(|| self.check(baseline.as_ref(), &mut report)));
        let panicked = |cause: Box<dyn std::any::Any + Send>| {
            let text = cause.downcast_ref::<String>().map(String::as_str);
            let text = text.or(cause.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Err(Error::Policy(format!("a panic: {text}")))
        };
        match checked.unwrap_or_else(panicked) {
            Err(Error::Policy(fault)) => report.add(Check::new("protocol", Status::Error, fault)),
            other => other?,
        }
        Ok(report)
    }

    fn check(&self, baseline: Option<&Baseline>, report: &mut Report) -> Result<()> {
        let contexts = self.contexts
            || self.like.as_ref().is_some_and(|like| like.id().ends_with("-disjoint"))
            || baseline.is_some_and(Baseline::has_contexts);
        let subject = Subject::probe(self, contexts)?;
        if let Some(reference) = &self.like {
            self.enter(conformance::check(self, &subject, reference)?, report);
        }
        if let Some(baseline) = baseline {
            let checks = regret::compare(self, baseline, report)?;
            self.enter(checks, report);
        }
        if self.checks_health() {
            let checks = regret::health(self, &subject, report)?;
            self.enter(checks, report);
        }
        match &self.save_baseline {
            Some(path) if report.outcome == Outcome::Pass => {
                let check = Baseline::record(self, &subject, report)?.save(path)?;
                report.add(check);
            }
            Some(_) => report.notes.push("No baseline was saved: the gate did not pass.".into()),
            None => {}
        }
        Ok(())
    }

    fn checks_health(&self) -> bool {
        self.like.is_none() && self.baseline.is_none() && self.save_baseline.is_none()
    }

    /// Adds checks to the report, as the expected failures have them read.
    fn enter(&self, checks: Vec<Check>, report: &mut Report) {
        for mut check in checks {
            if self.expected_failures.contains(&check.id) {
                check.expect_failure();
            } else if let (Some(folder), Some(failure)) = (&self.witness_dir, &check.failure) {
                let path = folder.join(format!("{}.json", failure.claim));
                match failure.save(&path) {
                    Ok(()) => check.saved = Some(path.display().to_string()),
                    // The finding matters more than its file.
                    Err(error) => report.notes.push(format!("A failure was not saved: {error}")),
                }
            }
            report.add(check);
        }
    }

    fn refuse_nonsense(&self, baseline: Option<&Baseline>) -> Result<()> {
        let policies: Vec<_> = std::iter::once(&self.policy).chain(&self.like).cloned().collect();
        PolicySpec::refuse_unknown(&policies, &self.params)?;
        for policy in &policies {
            policy.settle_alone(&policy.select(&self.params))?;
        }
        limits::HORIZON.check(self.horizon.unwrap_or(0))?;
        limits::RUNS.check(self.runs.unwrap_or(0) as u64)?;
        let measures_anew = self.checks_health() || self.save_baseline.is_some();
        let is_replayed =
            |(_, own): &(String, Instance)| baseline.is_some_and(|old| old.holds(own));
        let faults = [
            (!(self.margin.is_finite() && self.margin > 0.0), "the margin must be above 0"),
            (
                self.tolerance.is_some_and(|tolerance| !(0.0..1.0).contains(&tolerance)),
                "the tolerance must be at least 0 and below 1",
            ),
            (self.horizon.is_some_and(|rounds| rounds < 2), "the horizon must be 2 or more"),
            (
                self.runs.is_some_and(|runs| runs < regret::FEWEST_RUNS),
                "a median needs at least 32 runs to be bounded",
            ),
            (
                !measures_anew && (self.horizon.is_some() || self.runs.is_some()),
                "the horizon and the runs are set when a baseline is saved",
            ),
            (
                !measures_anew && !self.instances.iter().all(is_replayed),
                "an instance of your own is gated through a baseline: save one with it",
            ),
        ];
        if let Some((_, fault)) = faults.iter().find(|(found, _)| *found) {
            return Err(Error::invalid(fault));
        }
        let mut known = baseline.map(Baseline::check_ids).unwrap_or_default();
        known.extend(self.like.iter().flat_map(|_| conformance::check_ids()));
        known.extend(
            regret::HEALTH_IDS.iter().filter(|_| self.checks_health()).map(|&id| id.into()),
        );
        let unknown = self.expected_failures.iter().find(|id| !known.contains(id));
        unknown.map_or(Ok(()), |id| {
            Err(Error::Invalid(format!("`{id}` is not among the checks: {}", known.join(", "))))
        })
    }
}

/// The value for an effort: quick, standard or deep.
fn by_effort<T>(effort: Effort, [quick, standard, deep]: [T; 3]) -> T {
    match effort {
        Effort::Quick => quick,
        Effort::Standard => standard,
        Effort::Deep => deep,
    }
}
