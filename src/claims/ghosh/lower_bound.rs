//! Theorem 1: one perturbed arm defeats any policy that is efficient on linear instances.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::bandit::{Arms, Instance, Noise, Params};
use crate::check::{Cases, Chance, Claim, Control, Sides};
use crate::claims::play::Play;
use crate::numeric::{Key, exact, vector};
use crate::policy::{self, PolicySpec};
use crate::scenario::Adversary;

const HORIZONS: [u64; 3] = [1000, 4000, 16_000];

/// A policy on an instance that is linear but for one arm.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Perturbed {
    #[serde(flatten)]
    play: Play,
    theta: Vec<f64>,
}

impl Perturbed {
    fn built(policy: &PolicySpec, adversary: Adversary, key: Key) -> Result<Self> {
        let attack = adversary.runs(8).attack(policy, &Params::new(), key)?;
        let theta = [0.5, 0.0][..attack.instance.arms().dimension()].to_vec();
        Ok(Self {
            play: Play::new(policy.id(), &attack.params, attack.instance, attack.horizon),
            theta,
        })
    }

    fn linear_means(&self) -> Vec<f64> {
        self.play.instance.arms().predict(&self.theta)
    }

    fn perturbed_arms(&self) -> usize {
        self.linear_means().iter().zip(self.play.instance.means()).filter(|(a, b)| a != b).count()
    }

    /// Whether the mean of a few runs on the linear instance is at most `d·√T·log T`.
    fn is_efficient(&self) -> Result<bool> {
        let Play { instance, horizon, .. } = &self.play;
        let instance =
            Instance::new(instance.arms().clone(), self.linear_means(), instance.noise().clone())?;
        let bound = self.theta.len() as f64 * (*horizon as f64).sqrt() * libm::log(*horizon as f64);
        let linear = Play { instance, ..self.play.clone() };
        let total: Result<f64> = (0..4).map(|run| linear.regret(Key::new(run))).sum();
        Ok(total? / 4.0 <= bound)
    }
}

fn bounded(cases: Cases<Perturbed>) -> Cases<Perturbed> {
    cases
        .premise("one-arm", "at most one arm's mean differs from θ·x", |case| {
            case.perturbed_arms() <= 1
        })
        .premise("bounded", "|μ| ≤ 1", |case| {
            case.play.instance.means().iter().all(|mean| mean.abs() <= 1.0)
        })
}

/// "Most runs lose at least T/8", so the expected regret is at least T/16.
fn linear_regret() -> Chance<Perturbed> {
    let trial = |case: &Perturbed, key| {
        Ok(Sides::new(case.play.horizon as f64 / 8.0, case.play.regret(key)?))
    };
    Chance::of_exceeding(|_| Ok(0.5), trial)
}

fn lower_bound() -> Claim {
    let cases = Cases::listed(|key| {
        let mut cases = Vec::new();
        for policy in [policy::oful(), policy::linucb()] {
            for (horizon, spread) in HORIZONS.into_iter().flat_map(|t| [(t, false), (t, true)]) {
                cases.push(Perturbed::built(&policy, Adversary::new(horizon).spread(spread), key)?);
            }
        }
        cases.push(Perturbed::built(&policy::ucb1(), Adversary::new(HORIZONS[2]).arms(3), key)?);
        Ok(cases)
    });
    let test = bounded(cases)
        .premise(
            "efficient",
            "on the linear instance the policy loses at most d·√T·log T",
            |case| case.is_efficient().unwrap_or(false),
        )
        .premise("many-arms", "N ≥ √T", |case| {
            case.play.instance.arms().count() as f64 >= (case.play.horizon as f64).sqrt()
        })
        .chance(linear_regret());
    let statement = "A policy with Õ(d√T) regret on linear instances has linear regret on some \
                     instance with one perturbed arm.";
    Claim::new("ghosh.lower-bound", statement, test)
        .source("Ghosh, Theorem 1")
        .formula("E[R_T] = Ω(T)", r"\mathbb{E}[R_T] = \Omega(T)")
        .method(
            "A growth rate is tested. The adversary builds the instance against OFUL and against \
             LinUCB, in one and two dimensions, at T = 1000, 4000 and 16,000. A sign test shows \
             that most runs lose T/8 or more at every T. In the control UCB1 escapes on 3 arms.",
        )
        .control(Control::dropping("many-arms"))
}

fn oful_sparse() -> Claim {
    let cases = Cases::listed(|_| {
        let arms = Arms::new([[1.0, 0.0], [0.0, 1.0], [-0.5, -0.5], [0.25, 0.25]])?;
        let case = |(horizon, last_mean)| {
            let instance = Instance::new(
                arms.clone(),
                vec![0.5, 0.25, -0.375, last_mean],
                Noise::Gaussian { sd: 0.1 },
            )?;
            Ok(Perturbed {
                play: Play::new("oful", &Params::new(), instance, horizon),
                theta: vec![0.5, 0.25],
            })
        };
        HORIZONS
            .into_iter()
            .flat_map(|horizon| [(horizon, 1.0), (horizon, 0.25)])
            .map(case)
            .collect()
    });
    let test = bounded(cases)
        .premise("large", "the perturbed arm becomes the best, by ½", |case| {
            case.play.instance.best_mean() >= vector::max(case.linear_means()) + 0.5
        })
        .chance(linear_regret());
    Claim::new("ghosh.oful-sparse", "OFUL has linear regret under a large sparse deviation.", test)
        .source("Ghosh, §4.2")
        .formula("E[R_T] = Ω(T)", r"\mathbb{E}[R_T] = \Omega(T)")
        .method(
            "A growth rate is tested, on one instance whose perturbed arm lies inside the hull of \
             the others. Most runs lose T/8 or more at T = 1000, 4000 and 16,000.",
        )
        .control(Control::dropping("large"))
}

fn pigeonhole() -> Claim {
    let test = Cases::searched(|draw| {
        Ok(draw.list("arms", 1..=8, |draw| {
            (draw.dyadic("gap", 0.0, 1.0, 6), draw.dyadic("pulls", 0.0, 64.0, 2))
        }))
    })
    .well_formed("a (gap, expected pulls) pair for some arm, none negative", |arms| {
        !arms.is_empty() && arms.iter().all(|&(gap, pulls)| gap >= 0.0 && pulls >= 0.0)
    })
    .inequality(|arms| {
        let least =
            [vector::min(arms.iter().map(|arm| arm.0)), vector::min(arms.iter().map(|arm| arm.1))];
        let regret = arms.iter().map(|&(gap, pulls)| exact::of(gap) * exact::of(pulls)).sum();
        Ok(Sides::exact(
            exact::of(arms.len() as f64) * exact::of(least[0]) * exact::of(least[1]),
            regret,
        ))
    });
    let statement = "If regret is at most B and each of N − 1 arms has a gap of Δ or more, one of \
                     them is pulled at most B/((N − 1)Δ) times in expectation.";
    Claim::new("ghosh.pigeonhole", statement, test)
        .source("Ghosh, proof of Theorem 1")
        .formula("(N − 1)·Δ·min E[N_i] ≤ B", r"(N-1)\,\Delta\,\min_i \mathbb{E}[N_i] \le B")
        .control(Control::tightening(0.99))
}

pub(super) fn claims() -> Vec<Claim> {
    vec![pigeonhole(), lower_bound(), oful_sparse()]
}
