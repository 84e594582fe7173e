//! OFUL under small deviations (§4.1), and under large non-sparse ones (Theorem 2).

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::bandit::{Arms, Instance, Noise, Params};
use crate::check::{Cases, Chance, Claim, Control, Sides, Test};
use crate::claims::play::Play;
use crate::claims::{is_level, square};
use crate::misspec::{Definition, Sample, Uniform};
use crate::numeric::vector;
use crate::scenario::hard;
use crate::scenario::rounding::{rounded_up, truncated};
use crate::search::Draw;

/// OFUL's settings, and the terms of its regret bound.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct OfulBound {
    pub lambda: f64,
    pub noise: f64,
    pub norm: f64,
    pub delta: f64,
}

impl OfulBound {
    pub fn params(&self) -> Params {
        let params = Params::new().with("lambda", self.lambda).with("noise", self.noise);
        params.with("norm", self.norm).with("delta", self.delta)
    }

    /// `G = d·log(1 + T·L²/(λd))`.
    fn volume(&self, arms: &Arms, horizon: f64) -> f64 {
        let dimension = arms.dimension() as f64;
        dimension * libm::log1p(horizon * square(arms.largest_norm()) / (self.lambda * dimension))
    }

    /// `√(TG)·(√λ·S + R·√(2 log(1/δ) + G))`.
    pub fn unit(&self, arms: &Arms, horizon: f64) -> f64 {
        let volume = self.volume(arms, horizon);
        let radius = self.lambda.sqrt() * self.norm
            + self.noise * (volume - 2.0 * libm::log(self.delta)).sqrt();
        (horizon * volume).sqrt() * radius
    }
}

pub(super) const LARGE_LAMBDA: &str = "λ ≥ max(1, L²)";

pub(super) fn is_large(lambda: f64, arms: &Arms) -> bool {
    lambda >= square(arms.largest_norm()).max(1.0)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct NearlyLinear {
    #[serde(flatten)]
    pub sample: Sample,
    #[serde(flatten)]
    pub oful: OfulBound,
    pub horizon: u64,
}

impl NearlyLinear {
    /// A linear case with means in [−1, 1].
    pub fn draw(draw: &mut Draw<'_>, horizons: std::ops::RangeInclusive<u64>) -> Result<Self> {
        let (arms, weights) = hard::model(draw, 3.0)?;
        let size = vector::max(arms.predict(&weights).into_iter().map(f64::abs)).max(1.0);
        let weights: Vec<_> = weights.iter().map(|w| truncated(0.9 * w / size, 3)).collect();
        let oful = OfulBound {
            lambda: rounded_up(
                square(arms.largest_norm()).max(1.0) * draw.scale("lambda", 1.0, 10.0),
                2,
            ),
            noise: truncated(draw.scale("noise", 1e-3, 1.0), 2),
            norm: rounded_up(vector::norm(&weights) * draw.scale("slack", 1.0, 2.0), 2),
            delta: truncated(draw.scale("delta", 0.05, 0.5), 2),
        };
        let means = arms.predict(&weights);
        Ok(Self {
            sample: Sample::new(arms, weights, means)?,
            oful,
            horizon: draw.size("horizon", horizons),
        })
    }

    pub fn assume(cases: Cases<Self>) -> Cases<Self> {
        cases
            .well_formed("positive λ and noise, δ below 1, and a round", |case| {
                case.oful.lambda > 0.0
                    && case.oful.noise > 0.0
                    && is_level(case.oful.delta)
                    && case.horizon > 0
            })
            .premise("norm", "‖θ‖ ≤ S", |case| {
                vector::norm(case.sample.weights()) <= case.oful.norm
            })
    }

    pub fn play(&self, policy: &str) -> Result<Play> {
        Play::of_sample(policy, &self.oful.params(), &self.sample, self.oful.noise, self.horizon)
    }

    /// The largest deviation that the bound's spare factor pays for. docs/errata.md derives it.
    fn largest_deviation(&self) -> f64 {
        let (arms, horizon) = (self.sample.arms(), self.horizon as f64);
        let cost = 2.0 + (2.0 * self.oful.volume(arms, horizon)).sqrt() + horizon.sqrt();
        5.0 * self.oful.unit(arms, horizon) / (horizon * cost)
    }
}

fn small_deviation_test(policy: &'static str) -> Test {
    let cases = Cases::searched(|draw| {
        let case = NearlyLinear::draw(draw, 300..=20_000)?;
        let most = if draw.waives("small") { 1.0 } else { case.largest_deviation() };
        let linear = case.sample.means();
        let means = draw.each("deviations", linear.len(), |draw, arm| {
            linear[arm] + truncated(most * draw.real("deviation", -1.0, 1.0), 2)
        });
        let sample =
            Sample::new(case.sample.arms().clone(), case.sample.weights().to_vec(), means)?;
        Ok(NearlyLinear { sample, ..case })
    });
    let trial = move |case: &NearlyLinear, key| {
        case.play(policy)?
            .within(8.0 * case.oful.unit(case.sample.arms(), case.horizon as f64), key)
    };
    NearlyLinear::assume(cases)
        .premise("bounded", "|μ| ≤ 1", |case| {
            case.sample.means().iter().all(|mean| mean.abs() <= 1.0)
        })
        .premise("lambda", LARGE_LAMBDA, |case| is_large(case.oful.lambda, case.sample.arms()))
        .premise(
            "small",
            "every |ε| ≤ 5r·√(G/T)/(2 + √(2G) + √T), where r is the bound's bracket",
            |case| Uniform.holds(&case.sample, &[case.largest_deviation()]),
        )
        .breadth(0.3)
        .chance(
            Chance::of_exceeding(|case: &NearlyLinear| Ok(case.oful.delta), trial).pilot_trials(1),
        )
}

fn small_deviation() -> Claim {
    let statement = "With probability 1 − δ, OFUL keeps its Õ(d√T) regret under small deviations.";
    Claim::new("ghosh.small-deviation", statement, small_deviation_test("oful"))
        .source("Ghosh, §4.1")
        .formula(
            "R_T ≤ 8√(TG)·(√λ·S + R·√(2 log(1/δ) + G)), with G = d·log(1 + T·L²/(λd))",
            r"R_T \le 8\sqrt{TG}\Big(\sqrt\lambda S + R\sqrt{2\log(1/\delta) + G}\Big),\quad G = d\log\Big(1+\frac{TL^2}{\lambda d}\Big)",
        )
        .method(
            "The paper leaves \"small\", its factor ρ′ and any condition on λ to another paper. \
             We take ρ′ = 1, and the premises `small` and `lambda` are ours.",
        )
        .control(Control::variant("with uniform play", small_deviation_test("uniform")))
}

fn linear_regret() -> Claim {
    let cases = Cases::listed(|_| {
        let params = OfulBound { lambda: 1.0, noise: 0.1, norm: 1.0, delta: 0.05 }.params();
        let means = [[-1.0, -0.5], [-1.0, -0.9], [-0.75, -0.25], [-0.5, 0.5]];
        let case = |(means, horizon): ([f64; 2], u64)| {
            let instance = Instance::new(
                Arms::new([[1.0], [2.0]])?,
                means.to_vec(),
                Noise::Gaussian { sd: 0.1 },
            )?;
            Ok(Play::new("oful", &params, instance, horizon))
        };
        means.into_iter().flat_map(|means| [(means, 1000), (means, 16_000)]).map(case).collect()
    });
    let test = cases
        .well_formed("the features 1 and 2", |play: &Play| play.instance.arms().iter().eq([[1.0], [2.0]]))
        .premise("non-linear", "μ2 > μ1 and μ2 ≠ 2μ1", |play| {
            matches!(*play.instance.means(), [first, second] if second > first && second != 2.0 * first)
        })
        .premise("negative", "μ2 < 0, as at the paper's point B", |play| play.instance.best_mean() < 0.0)
        .chance(Chance::of_exceeding(
            |_| Ok(0.5),
            |play: &Play, key| Ok(Sides::new(0.9 * play.worst_regret(), play.regret(key)?)),
        ));
    Claim::new(
        "ghosh.oful-linear-regret",
        "Some non-sparse instance with two arms gives OFUL linear regret.",
        test,
    )
    .source("Ghosh, Theorem 2")
    .formula("E[R_T] = Ω(T)", r"\mathbb{E}[R_T] = \Omega(T)")
    .method(
        "A growth rate is tested. For three pairs of negative means, at T = 1000 and 16,000, \
             most runs spend 90% of their rounds on the worse arm. The control shows that \
             OFUL escapes when μ1 < 0 < μ2.",
    )
    .control(Control::dropping("negative"))
}

pub(super) fn claims() -> Vec<Claim> {
    vec![small_deviation(), linear_regret()]
}
