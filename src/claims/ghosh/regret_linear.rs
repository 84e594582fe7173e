//! Theorem 3(a): RLB's regret on linear instances.

use serde::{Deserialize, Serialize};

use super::oful_regret::{LARGE_LAMBDA, OfulBound, is_large};
use super::probed::{Linear, Probed, draw_arms};
use super::regret_non_sparse::{CONSTANT_ALLOWANCE, MOSS_CONSTANT};
use crate::Result;
use crate::bandit::{Arms, Instance};
use crate::check::{Cases, Chance, Claim, Control, Sides, Test};
use crate::claims::play::{LONGEST_RUN, Play};
use crate::claims::square;
use crate::numeric::vector;
use crate::scenario::rounding::{rounded_up, truncated};

/// A linear instance with further arms whose features, and so whose means, are zero.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Padded {
    #[serde(flatten)]
    linear: Linear,
    idle_arms: f64,
    horizon: f64,
}

impl AsRef<Linear> for Padded {
    fn as_ref(&self) -> &Linear {
        &self.linear
    }
}

impl AsRef<Probed> for Padded {
    fn as_ref(&self) -> &Probed {
        &self.linear.probed
    }
}

impl Padded {
    fn oful(&self, delta: f64) -> OfulBound {
        let settings = self.linear.probed.settings;
        OfulBound { lambda: settings.lambda, noise: settings.noise, norm: settings.norm, delta }
    }

    fn assume(cases: Cases<Self>) -> Cases<Self> {
        Linear::assume(cases)
            .well_formed(
                "a whole number of idle arms, and more rounds than the probes take",
                |case| {
                    case.idle_arms >= 0.0
                        && case.idle_arms.fract() == 0.0
                        && case.horizon > case.linear.probed.probe_rounds()
                },
            )
            .premise("bounded", "|μ| ≤ 1", |case| {
                case.linear.means().iter().all(|mean| mean.abs() <= 1.0)
            })
    }

    /// What false alarms alone cost, against the whole printed bound.
    fn false_alarm_cost(&self) -> Result<Sides> {
        let probed = &self.linear.probed;
        let means = || self.linear.means().into_iter().chain([0.0]);
        let (best, range) = (vector::max(means()), vector::max(means()) - vector::min(means()));
        let (rest, probes) = (self.horizon - probed.probe_rounds(), probed.arms.count() as f64);
        // UCB1 and MOSS begin by pulling every arm once.
        let cost = self.linear.false_alarm_rate()? * best * self.idle_arms.min(rest - probes);
        let delta1 = libm::exp(-probed.law()?.false_alarm_exponent());
        let bound = CONSTANT_ALLOWANCE * range * probed.probe_rounds()
            + 4.0 * (1.0 - delta1) * self.oful(1.0 / self.horizon).unit(&probed.arms, rest)
            + MOSS_CONSTANT * delta1 * ((probes + self.idle_arms) * rest).sqrt();
        Ok(Sides::new(cost, bound).ceiling(self.horizon * range))
    }

    fn play(&self, policy: &str) -> Result<Play> {
        let probed = &self.linear.probed;
        let idle = vec![0.0; probed.arms.dimension()];
        let arms = Arms::new(probed.arms.iter().chain(vec![&idle[..]; self.idle_arms as usize]))?;
        let noise = crate::bandit::Noise::Gaussian { sd: probed.settings.noise };
        let instance = Instance::new(arms.clone(), arms.predict(&self.linear.theta), noise)?;
        Ok(Play::new(
            policy,
            &probed.params(false).with("delta", DELTA),
            instance,
            self.horizon as u64,
        ))
    }
}

/// OFUL's level in the corrected claim.
const DELTA: f64 = 0.05;

fn printed() -> Test {
    let cases = Cases::searched(|draw| {
        let arms = draw_arms(draw, 2, 0, 1e-3)?;
        let probed = Probed::draw(draw, arms, 3..=60);
        let horizon = libm::exp(probed.probe_rounds()).round();
        let idle_arms = truncated(horizon * draw.scale("arms per round", 1e-9, 0.9), 1).floor();
        Ok(Padded { linear: Linear::draw(draw, probed), idle_arms, horizon })
    });
    Padded::assume(cases)
        .premise("probe-budget", "(d + 1)·k = log T", |case| {
            (libm::log(case.horizon) - case.linear.probed.probe_rounds()).abs() < 0.01
        })
        .premise("few-arms", "N ≤ T", |case| {
            case.idle_arms + case.linear.probed.arms.count() as f64 <= case.horizon
        })
        .inequality(Padded::false_alarm_cost)
}

fn corrected(policy: &'static str) -> Test {
    let cases = Cases::searched(|draw| {
        let arms = draw_arms(draw, 2, 2, 0.3)?;
        let mut probed = Probed::draw(draw, arms, 3..=50);
        probed.settings.lambda = rounded_up(square(probed.arms.largest_norm()).max(1.0), 2);
        let (idle_arms, horizon) =
            (draw.count("idle", 0..=20) as f64, draw.size("horizon", 500..=20_000) as f64);
        Ok(Padded { linear: Linear::draw(draw, probed), idle_arms, horizon })
    });
    let allowed = |case: &Padded| Ok(DELTA + case.linear.probed.law()?.corrected_false_alarm());
    let trial = move |case: &Padded, key| {
        let (play, probed) = (case.play(policy)?, &case.linear.probed);
        let probing = play.instance.range() * probed.probe_rounds();
        play.within(probing + 4.0 * case.oful(DELTA).unit(&probed.arms, case.horizon), key)
    };
    Padded::assume(cases)
        .well_formed("a game that can be played: up to 1000 idle arms and 1e7 rounds", |case| {
            case.idle_arms <= 1000.0 && case.horizon <= LONGEST_RUN as f64
        })
        .premise("lambda", LARGE_LAMBDA, |case| {
            is_large(case.linear.probed.settings.lambda, &case.linear.probed.arms)
        })
        .breadth(0.3)
        .chance(Chance::of_exceeding(allowed, trial).pilot_trials(1))
}

pub(super) fn claims() -> Vec<Claim> {
    vec![
        Claim::new(
            "ghosh.regret-linear",
            "On a linear instance RLB's expected regret is at most the probes' cost, plus OFUL's \
             bound B, plus δ1 times UCB's bound.",
            printed(),
        )
        .source("Ghosh, Theorem 3(a)")
        .formula(
            "E[R_T] ≤ c1·(d + 1)k + (1 − δ1)·B + 49δ1·√(N(T − log T))",
            r"\mathbb{E}[R_T] \le c_1(d+1)k + (1-\delta_1)B + 49\,\delta_1\sqrt{N(T-\log T)}",
        )
        .method(
            "The left side is only what false alarms cost, by the closed form of ghosh.false-alarm. \
             The unnamed c1 is given 100 times the largest gap, and B its value at δ = 1/T. The \
             failure needs N near T and an astronomical T: it is one of principle, not of practice.",
        )
        .corrected_by("ghosh.regret-linear.corrected")
        .control(Control::tightening(0.5)),
        Claim::new(
            "ghosh.regret-linear.corrected",
            "For any k, the regret is at most the probes' cost plus OFUL's bound B, except with \
             probability δ plus the corrected δ1. In expectation, add that probability times F·T.",
            corrected("rlb"),
        )
        .source("Ghosh, Theorem 3(a), corrected")
        .formula(
            "R_T ≤ F·(d + 1)k + 4√(TG)·(√λ·S + R·√(2 log(1/δ) + G))",
            r"R_T \le F(d+1)k + 4\sqrt{TG}\Big(\sqrt\lambda S + R\sqrt{2\log(1/\delta) + G}\Big)",
        )
        .method("F is the largest gap, G = d·log(1 + T·L²/(λd)), and OFUL plays at δ = 0.05.")
        .control(Control::variant("with uniform play", corrected("uniform"))),
    ]
}
