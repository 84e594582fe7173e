//! The growth rate of LinUCB's regret.
//!
//! On a few arms regret is logarithmic, and a bound on its slope would pass for the wrong reason.
//! Arms that fill a circle have near-best rivals at every scale, which is the worst case.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::bandit::{Arms, Params};
use crate::check::{Cases, Chance, Claim, Control, Sides, Test};
use crate::claims::play::Play;
use crate::misspec::{Definition, GapAdjusted, Sample, WeakGapAdjusted};
use crate::numeric::{Key, vector};
use crate::stats::log_log_slope;

const NOISE: f64 = 0.1;
const ROUNDS: [u64; 5] = [1000, 3162, 10_000, 31_623, 100_000];
/// Just under Assumption 7's limit at the last round, which is 0.0159.
const RHO: f64 = 0.015;
/// √T times a logarithm has a slope near 0.57 here. The band shuts out log T and T^¾.
const SLOPES: (f64, f64) = (0.4, 0.7);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Circle {
    policy: String,
    arms: usize,
    rho: f64,
    offset: f64,
}

impl Circle {
    /// Unit vectors with `w = (cos 1, sin 1)`. The gaps lie on alternate edges of the band.
    fn sample(&self) -> Result<Sample> {
        let unit = |angle: f64| vec![libm::cos(angle), libm::sin(angle)];
        let arms = Arms::new((0..self.arms).map(|arm| unit(TAU * arm as f64 / self.arms as f64)))?;
        let predictions = arms.predict(&unit(1.0));
        let best = vector::max(predictions.iter().copied());
        let edges = [1.0 + self.rho, 1.0 - self.rho].into_iter().cycle();
        let means =
            predictions.iter().zip(edges).map(|(f, edge)| self.offset + best - (best - f) / edge);
        Sample::new(arms, unit(1.0), means.collect())
    }

    fn slope_within_band(&self, key: Key) -> Result<Sides> {
        let params = Params::new().with("delta", 0.05).with("norm", 1.0).with("range", 2.1);
        let curve = Play::of_sample(&self.policy, &params, &self.sample()?, NOISE, ROUNDS[4])?
            .regrets_at(&ROUNDS, key)?;
        let slope = log_log_slope(&curve);
        Ok(Sides::worst([Sides::new(SLOPES.0, slope), Sides::new(slope, SLOPES.1)]))
    }
}

fn square_root_growth(policy: &'static str, arms: usize, offset: f64) -> Test {
    let definition: &'static dyn Definition =
        if offset == 0.0 { &GapAdjusted } else { &WeakGapAdjusted };
    let circle = move |rho| Circle { policy: policy.to_owned(), arms, rho, offset };
    Cases::listed(move |_| Ok(vec![circle(0.0), circle(RHO)]))
        .well_formed("2 to 4096 arms", |circle| (2..=4096).contains(&circle.arms))
        .premise(definition.id(), definition.summary(), move |circle| {
            circle.sample().is_ok_and(|sample| definition.holds(&sample, &[circle.rho]))
        })
        .chance(Chance::of_exceeding(|_| Ok(0.5), Circle::slope_within_band))
}

pub(super) fn claims() -> Vec<Claim> {
    let (plain, tex) = ("R_T = Θ̃(√T)", r"R_T = \tilde\Theta(\sqrt{T})");
    let method = "A growth rate is tested. On 256 unit vectors around a circle, at σ = 0.1 and at \
                  ρ = 0 and 0.015, a sign test shows that most runs have a log-log slope between \
                  0.4 and 0.7 from T = 1e3 to 1e5.";
    vec![
        Claim::new(
            "liu.sqrt-scaling",
            "LinUCB's worst-case regret grows as √T, up to logarithms.",
            square_root_growth("linucb", 256, 0.0),
        )
        .source("Liu, Theorem 8")
        .formula(plain, tex)
        .method(method)
        .control(Control::variant("on 8 arms, where regret is logarithmic", square_root_growth("linucb", 8, 0.0))),
        Claim::new(
            "liu.weak-sqrt-scaling",
            "LinUCBw's worst-case regret grows as √T, up to logarithms, when the means have an offset.",
            square_root_growth("linucb-w", 256, 0.5),
        )
        .source("Liu, supplement, Theorem 4")
        .formula(plain, tex)
        .method(method)
        .control(Control::variant("with uniform play", square_root_growth("uniform", 256, 0.5))),
    ]
}
