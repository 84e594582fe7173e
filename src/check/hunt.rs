//! The search for a counterexample: explore, climb, shrink, confirm.

use super::any_case::AnyCase;
use super::cases::Source;
use super::test::{Request, Rule, Score};
use super::{Approach, Effort, Evidence, Sides, Test, Verdict, Witness};
use crate::numeric::Key;
use crate::search::{Point, Space};
use crate::work::Progress;
use crate::{Error, Result, work};

/// A search that leaves fewer biting cases than this has shown nothing.
const ENOUGH_CASES: u64 = 20;
/// Until it has enough, a search repeats its draws, up to this many batches.
const MOST_BATCHES: usize = 4;
/// How many of the best climbs are decided.
const FINALISTS: usize = 3;
/// Past this ratio a violation is no more convincing, so climbing and shrinking ignore the rest.
const AMPLE_RATIO: f64 = 1000.0;

struct Budget {
    draws: usize,
    climbs: usize,
    steps: usize,
}

impl Budget {
    fn new(effort: Effort, breadth: f64) -> Self {
        let (draws, climbs, steps) = match effort {
            Effort::Quick => (400.0, 2, 100.0),
            Effort::Standard => (1500.0, 4, 250.0),
            Effort::Deep => (20_000.0, 12, 500.0),
        };
        let draws = ((draws * breadth) as usize).max(150);
        Self { draws, climbs, steps: (steps * breadth.min(1.0)) as usize }
    }
}

impl Score {
    /// What climbing raises. Any violation is above any approach, and that above any vacuous case.
    fn height(&self) -> f64 {
        match self {
            Self { exceeded: true, .. } => 2.0 + self.ratio.min(AMPLE_RATIO),
            Self { vacuous: true, .. } => f64::MIN,
            _ => self.ratio.min(1.0),
        }
    }
}

impl Evidence {
    fn approached(&mut self, ratio: f64, lhs: f64, rhs: f64) {
        if self.closest.is_none_or(|closest| ratio > closest.ratio) && rhs.is_finite() {
            self.closest = Some(Approach { ratio, lhs, rhs });
        }
    }
}

type Climbed = (Point<Result<AnyCase>>, Score);

impl Test {
    pub(super) fn hunt(&self, request: &Request<'_>) -> Result<Evidence> {
        let mut evidence = Evidence::none();
        let (mut suspects, enough) = match &self.cases.source {
            Source::Searched(space) => {
                let dropped = self.twist.dropped.as_ref();
                let space = dropped.map_or_else(|| space.clone(), |name| space.waiving(name));
                (self.suspects(&space, request, &mut evidence)?, ENOUGH_CASES)
            }
            Source::Listed(list) => {
                let mut listed = list(request.key.child("list"))?;
                evidence.drawn = listed.len() as u64;
                listed.retain(|case| self.admits(case));
                (evidence.admitted, evidence.cases) = (listed.len() as u64, listed.len() as u64);
                (listed, 1)
            }
        };
        let own = suspects.len();
        if let Some(hint) = request.hint {
            evidence.on_inherited_witness = Some(Verdict::NotApplicable);
            suspects.extend(self.read(hint).ok().filter(|case| self.admits(case)));
        }

        for (index, case) in suspects.iter().enumerate() {
            let judgement = self.judge(case, request.key.child("confirm").index(index as u64))?;
            if index == own {
                evidence.on_inherited_witness = Some(judgement.verdict);
            }
            match judgement.verdict {
                Verdict::Refuted => {
                    let stored = case.stored()?;
                    let witness =
                        Witness { claim: request.id.to_owned(), control: false, case: stored };
                    return Ok(evidence.refuted_by(self.record(witness, case, Some(&judgement))));
                }
                Verdict::Vacuous => {
                    let listed = index < own && matches!(self.cases.source, Source::Listed(_));
                    evidence.vacuous += u64::from(listed);
                }
                _ => {
                    let ratio = Sides::new(judgement.lhs, judgement.rhs).ratio();
                    evidence.approached(ratio, judgement.lhs, judgement.rhs);
                }
            }
            if judgement.simulation.is_some() {
                evidence.decisions.push(judgement);
            }
        }
        Ok(self.conclude(evidence, enough))
    }

    /// The verdict when no suspect was confirmed as a counterexample.
    fn conclude(&self, evidence: Evidence, enough: u64) -> Evidence {
        let Evidence { admitted, drawn, vacuous, .. } = evidence;
        let biting = admitted - vacuous;
        let with = |verdict| evidence.decisions.iter().any(|decision| decision.verdict == verdict);
        if admitted < enough {
            evidence.undecided(format!("only {admitted} of {drawn} cases met the premises"))
        } else if biting == 0 {
            let remark = Some(format!("the bound says nothing in any of {admitted} cases"));
            Evidence { verdict: Verdict::Vacuous, remark, ..evidence }
        } else if biting < enough {
            evidence.undecided(format!("the bound bites in only {biting} of {admitted} cases"))
        } else if matches!(*self.rule, Rule::Inequality(_)) {
            Evidence { verdict: Verdict::NoCounterexample, ..evidence }
        } else if with(Verdict::Inconclusive) || !with(Verdict::Supported) {
            evidence.undecided("trials could not decide a case, or contradict its closed form")
        } else {
            Evidence { verdict: Verdict::Supported, ..evidence }
        }
    }

    fn rate(&self, generated: &Result<AnyCase>, pilot: Key) -> Result<Option<Score>> {
        match generated {
            Ok(case) => self.score(case, pilot),
            Err(error) => Err(Error::Invalid(format!("the generator failed: {error}"))),
        }
    }

    /// The cases most likely to be counterexamples, likeliest first.
    fn suspects(
        &self,
        space: &Space<Result<AnyCase>>,
        request: &Request<'_>,
        evidence: &mut Evidence,
    ) -> Result<Vec<AnyCase>> {
        let budget = Budget::new(request.effort, self.cases.breadth);
        let [draws, climbs, pilot] = ["draw", "climb", "pilot"].map(|use_| request.key.child(use_));
        let draw = |index: usize| space.sample(draws.index(index as u64).seed());

        let progress =
            Progress::start(request.id, (budget.draws + budget.climbs * budget.steps) as u64);
        let rate = |case: &Result<AnyCase>| {
            progress.advance(1);
            self.rate(case, pilot)
        };
        let mut ranked: Vec<(usize, Score)> = Vec::new();
        for done in (0..MOST_BATCHES).map(|batch| batch * budget.draws) {
            let scores = work::in_order(budget.draws, |index| rate(&draw(done + index).value))?;
            ranked.extend((done..).zip(scores).filter_map(|(index, score)| Some((index, score?))));
            evidence.drawn += budget.draws as u64;
            if ranked.iter().filter(|(_, score)| !score.vacuous).count() as u64 >= ENOUGH_CASES {
                break;
            }
        }
        evidence.admitted = ranked.len() as u64;
        evidence.cases = evidence.admitted;
        // A closed form is best cross-checked where trials can measure it.
        let balance = |score: &Score| score.closed_form.map(|rate| rate.min(1.0 - rate));
        let balanced = ranked.iter().filter_map(|(index, score)| Some((*index, balance(score)?)));
        let measurable = balanced.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index);
        ranked.retain(|(_, score)| !score.vacuous);
        evidence.vacuous = evidence.admitted - ranked.len() as u64;
        ranked.sort_by(|a, b| b.1.height().total_cmp(&a.1.height()));

        let climbed = work::in_order(budget.climbs.min(ranked.len()), |rank| {
            let ((index, first), mut cases) = (ranked[rank], 0);
            let (top, _) = space.climb(
                draw(index),
                budget.steps,
                climbs.index(rank as u64).seed(),
                |case| {
                    let score = rate(case)?;
                    cases += u64::from(score.is_some());
                    Ok(score.map(|score| score.height()))
                },
            )?;
            let score = self.rate(&top.value, pilot)?.unwrap_or(first);
            Ok(((top, score), cases))
        })?;
        evidence.cases += climbed.iter().map(|(_, cases)| cases).sum::<u64>();
        let mut finalists: Vec<Climbed> = climbed.into_iter().map(|(top, _)| top).collect();
        finalists.sort_by(|a, b| b.1.height().total_cmp(&a.1.height()));

        let mut suspects = Vec::new();
        for (rank, (top, score)) in finalists.into_iter().take(FINALISTS).enumerate() {
            let unshrunk = top.value.as_ref().ok().cloned();
            if rank == 0 && score.exceeded {
                suspects.push(self.shrunk(space, (top, score), pilot)?);
            }
            suspects.extend(unshrunk);
        }
        suspects.extend(measurable.map(|index| draw(index).value).transpose()?);
        Ok(suspects)
    }

    /// A simple case that keeps half of the violation, so that a grave failure is not traded for a
    /// marginal one with fewer digits.
    fn shrunk(
        &self,
        space: &Space<Result<AnyCase>>,
        (top, score): Climbed,
        pilot: Key,
    ) -> Result<AnyCase> {
        let excess = |score: Score| score.ratio.min(AMPLE_RATIO) - 1.0;
        let (mut most, mut failure) = (excess(score), None);
        let small = space.shrink(top, |case| {
            let rated = if failure.is_some() { Ok(None) } else { self.rate(case, pilot) };
            match rated {
                Ok(Some(score)) if score.exceeded && excess(score) >= most / 2.0 => {
                    most = most.max(excess(score));
                    return true;
                }
                Ok(_) => {}
                Err(error) => failure = Some(error),
            }
            false
        });
        failure.map_or(small.value, Err)
    }
}
