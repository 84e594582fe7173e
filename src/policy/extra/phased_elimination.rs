//! Phased elimination (Lattimore, Szepesvári and Weisz 2020), whose regret under a uniform
//! misspecification ε grows by only about `ε√d·T`.
//!
//! A phase finds a design ρ on the surviving arms under which no `‖x‖²_{V(ρ)⁻¹}` passes 2d, and
//! pulls each arm `⌈mρ(x)⌉` times. It fits θ̂ to those rewards alone, and drops each arm that
//! trails the leader by more than `2σ√(4d·log(NT)/m)`. Then m doubles, from `⌈4d log log d⌉ + 16`.
//! We take d to be the rank of the surviving arms.

use std::collections::BTreeMap;

use crate::Result;
use crate::bandit::{Arms, Episode, Policy};
use crate::numeric::{Ridge, Span, vector};
use crate::policy::PolicySpec;
use crate::policy::misuse::{check_reward, not_started};
use crate::policy::setting::NOISE;

/// Makes least squares well defined on arms that do not span the space. Features are scaled to
/// [−1, 1], so it biases nothing else.
const SLIGHT_LAMBDA: f64 = 1e-10;

/// `phased-elimination`: near-optimal designs of doubling length, with poor arms dropped between.
pub fn phased_elimination() -> PolicySpec {
    let summary = "Phased elimination on near-optimal designs, robust to small deviations";
    PolicySpec::new("phased-elimination", summary, || PhasedElimination(None))
        .with_settings([NOISE])
}

struct PhasedElimination(Option<State>);

struct State {
    arms: Arms,
    surviving: Vec<usize>,
    /// `2σ√(4 log(NT))`.
    confidence: f64,
    rank: f64,
    /// m.
    length: f64,
    /// The pulls that this phase still lacks, by arm. It is never empty.
    owed: BTreeMap<usize, u64>,
    fit: Ridge,
}

fn rank(arms: &Arms, among: &[usize]) -> f64 {
    let features = among.iter().map(|&arm| arms.get(arm));
    let mut span = Span::empty(arms.dimension(), features.clone());
    span.extend_all(features);
    span.rank().max(1) as f64
}

/// A design, as a count for each arm. Adding the least known arm again and again (Wynn 1970)
/// brings the largest `‖x‖²_{V(ρ)⁻¹}` down toward d.
fn design(arms: &Arms, among: &[usize], rank: f64) -> Result<BTreeMap<usize, u64>> {
    let mut counts = BTreeMap::new();
    let mut ridge = Ridge::new(arms.dimension(), SLIGHT_LAMBDA);
    // Only rounding could keep the loop from ending long before this.
    for total in 0..100 * arms.dimension() {
        let widths: Vec<_> = among.iter().map(|&arm| ridge.width(arms.get(arm))).collect();
        let widest = vector::argmax(widths.iter().copied());
        if total > 0 && total as f64 * widths[widest] * widths[widest] <= 2.0 * rank {
            break;
        }
        ridge.add(arms.get(among[widest]), 0.0)?;
        *counts.entry(among[widest]).or_insert(0) += 1;
    }
    Ok(counts)
}

impl State {
    fn open_phase(&mut self) -> Result<()> {
        self.owed = design(&self.arms, &self.surviving, self.rank)?;
        let total = self.owed.values().sum::<u64>() as f64;
        for pulls in self.owed.values_mut() {
            *pulls = (self.length * *pulls as f64 / total).ceil() as u64;
        }
        self.fit = Ridge::new(self.arms.dimension(), SLIGHT_LAMBDA);
        Ok(())
    }

    fn close_phase(&mut self) -> Result<()> {
        let fitted = self.arms.predict(&self.fit.estimate());
        super::best(&fitted)?;
        let leader = vector::max(self.surviving.iter().map(|&arm| fitted[arm]));
        let reach = self.confidence * (self.rank / self.length).sqrt();
        self.surviving.retain(|&arm| leader - fitted[arm] <= reach);
        self.rank = rank(&self.arms, &self.surviving);
        self.length *= 2.0;
        self.open_phase()
    }
}

impl Policy for PhasedElimination {
    fn start(&mut self, episode: &Episode<'_>) -> Result<()> {
        let given = episode.arms;
        let unit =
            |at: usize| vector::max(given.iter().map(|x| x[at].abs())).max(f64::MIN_POSITIVE);
        let units: Vec<_> = (0..given.dimension()).map(unit).collect();
        let scaled = |x: &[f64]| x.iter().zip(&units).map(|(x, unit)| x / unit).collect::<Vec<_>>();
        let arms = Arms::new(given.iter().map(scaled))?;
        let surviving: Vec<_> = (0..arms.count()).collect();
        let rank = rank(&arms, &surviving);
        let log = libm::log(arms.count() as f64 * episode.horizon.max(1) as f64);
        let mut state = State {
            arms,
            surviving,
            confidence: 2.0 * NOISE.number_in(episode.params)? * (4.0 * log).sqrt(),
            rank,
            length: (4.0 * rank * libm::log(libm::log(rank).max(1.0))).ceil() + 16.0,
            owed: BTreeMap::new(),
            fit: Ridge::default(),
        };
        state.open_phase()?;
        self.0 = Some(state);
        Ok(())
    }

    fn choose(&mut self) -> Result<usize> {
        self.0.as_ref().and_then(|state| state.owed.keys().next().copied()).ok_or_else(not_started)
    }

    fn observe(&mut self, arm: usize, reward: f64) -> Result<()> {
        let state = self.0.as_mut().ok_or_else(not_started)?;
        check_reward(arm, state.arms.count(), reward)?;
        // A reward beyond the design would let one arm's deviation outweigh the others.
        let Some(pulls) = state.owed.get_mut(&arm) else { return Ok(()) };
        state.fit.add(state.arms.get(arm), reward)?;
        *pulls -= 1;
        if *pulls == 0 {
            state.owed.remove(&arm);
        }
        if state.owed.is_empty() { state.close_phase() } else { Ok(()) }
    }
}
