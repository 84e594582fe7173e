//! Table 1's growth rates, and the bound on MOSS that its UCB column cites.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::regret_non_sparse::MOSS_CONSTANT;
use crate::Result;
use crate::bandit::{Arms, Instance, Noise, Params};
use crate::check::{Cases, Chance, Claim, Control, Sides, Test};
use crate::claims::play::Play;
use crate::numeric::Key;
use crate::scenario::probes::ProbeSettings;
use crate::stats::log_log_slope;

const HORIZONS: [u64; 2] = [1000, 16_000];

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Cell {
    policy: String,
    /// Large and non-sparse, or else small.
    large_deviation: bool,
    /// Ω(T), or else O(√T).
    linear_growth: bool,
}

impl Cell {
    /// The table is about the worst instance for each horizon, which has gaps of order `1/√T`.
    fn instance(&self, horizon: u64) -> Result<Instance> {
        let (rounds, noise) = (horizon as f64, Noise::Gaussian { sd: 0.1 });
        let gap = 2.0 / rounds.sqrt();
        if self.large_deviation {
            return Instance::new(
                Arms::new([[1.0], [2.0], [3.0]])?,
                vec![-1.0, -0.5, -0.5 - gap],
                noise,
            );
        }
        let angles = (0..16).map(|arm| TAU * f64::from(arm) / 16.0);
        let arms = Arms::new(angles.map(|angle| [libm::cos(angle), libm::sin(angle)]))?;
        let deviations = [1.0 / rounds, -1.0 / rounds].into_iter().cycle();
        let means = arms
            .predict(&[gap, gap / 2.0])
            .into_iter()
            .zip(deviations)
            .map(|(f, e)| f + e)
            .collect();
        Instance::new(arms, means, noise)
    }

    fn growth(&self, key: Key) -> Result<Sides> {
        let params =
            ProbeSettings { lambda: 1.0, ..ProbeSettings::SYNTHETIC }.params().with("scale", 0.2);
        let point = |horizon| {
            let regret =
                Play::new(&self.policy, &params, self.instance(horizon)?, horizon).regret(key)?;
            Ok((horizon as f64, regret.max(f64::MIN_POSITIVE)))
        };
        let slope = log_log_slope(&HORIZONS.into_iter().map(point).collect::<Result<Vec<_>>>()?);
        Ok(if self.linear_growth { Sides::new(0.9, slope) } else { Sides::new(slope, 0.7) })
    }
}

fn table(oful_is_fragile: bool) -> Test {
    let cell = move |(policy, large_deviation): (&str, bool)| {
        let linear_growth = oful_is_fragile && large_deviation && policy == "oful";
        Cell { policy: policy.to_owned(), large_deviation, linear_growth }
    };
    let cells =
        ["oful", "ucb1", "rlb"].into_iter().flat_map(|policy| [(policy, false), (policy, true)]);
    Cases::listed(move |_| Ok(cells.clone().map(cell).collect()))
        .chance(Chance::of_exceeding(|_| Ok(0.5), Cell::growth))
}

fn moss_bound(policy: &'static str) -> Test {
    const HORIZON: u64 = 100_000;
    let case = move |gap: f64| {
        let instance =
            Instance::new(Arms::new([[1.0]; 3])?, vec![0.0, 0.9 - gap, 0.9], Noise::Bernoulli)?;
        Ok(Play::new(policy, &Params::new(), instance, HORIZON))
    };
    let trial = |play: &Play, key| {
        play.within(
            2.0 * MOSS_CONSTANT * (play.instance.means().len() as f64 * play.horizon as f64).sqrt(),
            key,
        )
    };
    Cases::listed(move |_| [0.005, 0.9].into_iter().map(case).collect())
        .premise("bounded", "rewards lie in [0, 1]", |play: &Play| {
            *play.instance.noise() == Noise::Bernoulli
        })
        .chance(Chance::of_exceeding(|_| Ok(0.5), trial))
}

pub(super) fn claims() -> Vec<Claim> {
    vec![
        Claim::new(
            "ghosh.regret-table",
            "Under small deviations OFUL, UCB and RLB all have √T regret. Under large non-sparse \
             ones OFUL's is linear, and UCB's and RLB's stay √T.",
            table(true),
        )
        .source("Ghosh, Table 1")
        .method(
            "Growth rates in T are tested, not those in d or N, under the kinder reading that RLB's \
             k is large enough for its test to be right. For each cell, on instances with gaps of \
             order 1/√T, most runs have a log-log slope from T = 1000 to 16,000 of at most 0.7, or \
             at least 0.9 where the table says Ω(T).",
        )
        .control(Control::variant("with √T in OFUL's Ω(T) cell", table(false))),
        Claim::new("ghosh.moss-regret", "MOSS's expected regret is at most 49√(NT).", moss_bound("moss"))
            .source("Ghosh, §6, citing Audibert and Bubeck 2009")
            .formula("E[R_T] ≤ 49√(NT)", r"\mathbb{E}[R_T] \le 49\sqrt{NT}")
            .method("On two instances with T = 1e5, at most half of all runs may exceed twice the bound.")
            .control(Control::variant("with uniform play", moss_bound("uniform"))),
    ]
}
