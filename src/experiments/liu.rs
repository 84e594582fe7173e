//! Liu's two pictures: the gap-adjusted band, and LinUCB on a function that lies in one.

use super::regret::Race;
use super::{Agreement, Chart, Curve, Figure, Setup, Study};
use crate::Result;
use crate::bandit::{Arms, Episode, Instance, Noise, Params, Policy};
use crate::numeric::{Key, vector};
use crate::policy::{self, PolicySpec};
use crate::stats::{Interval, bisect, nine_digits, quantile};

const STEPS: u32 = 100;
const UNIFORM_ROUNDS: u64 = 10;
const HORIZON: u64 = UNIFORM_ROUNDS + 100;

/// A piecewise linear function on a grid that holds its corners.
struct Function(Vec<(f64, f64)>);

impl Function {
    fn through(corners: [(f64, f64); 3]) -> Self {
        let pieces = corners.windows(2).flat_map(|ends| {
            let ((x0, y0), (x1, y1)) = (ends[0], ends[1]);
            let shares = (0..STEPS).map(|step| f64::from(step) / f64::from(STEPS));
            shares.map(move |share| (x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
        });
        Self(pieces.chain([corners[2]]).collect())
    }

    fn best(&self) -> f64 {
        vector::max(self.0.iter().map(|point| point.1))
    }

    /// The least ρ with `|f − f0| ≤ ρ·g0` everywhere; infinite if f misses the maximum.
    fn least_rho(&self, model: impl Fn(f64) -> f64) -> f64 {
        let best = self.best();
        let misses = self.0.iter().map(|&(x, y)| ((model(x) - y).abs(), best - y));
        vector::max(misses.map(|(miss, gap)| if miss == 0.0 { 0.0 } else { miss / gap }))
    }

    fn chart(&self, name: &str, rho: f64, model: impl Fn(f64) -> f64) -> Chart {
        let best = self.best();
        let band =
            self.0.iter().map(|&(_, y)| (y - rho * (best - y), y + rho * (best - y))).collect();
        let truth = Curve { band, ..Curve::line("true function, in its band", self.0.clone()) };
        let line = Curve::line("linear model", self.0.iter().map(|&(x, _)| (x, model(x))));
        Chart {
            name: name.to_owned(),
            title: format!("The gap-adjusted band at ρ = {rho:.2}"),
            labels: ["x", "mean reward"],
            logarithmic: false,
            curves: vec![truth, line.dashed()],
        }
    }
}

pub(super) fn gap_band(study: &mut Study) {
    const PRINTED_RHO: f64 = 0.7;
    let (function, model) =
        (Function::through([(0.0, 1.0), (1.0, 0.0), (2.0, 2.0)]), |x| 0.75 * x + 0.5);
    study.notes.push(
        "The paper draws the band at ρ = 0.7. The line lies in it if it needs no more.".to_owned(),
    );
    let least = nine_digits(function.least_rho(model));
    study.figures.push(Figure::computed("least ρ for the line", least).at_most(PRINTED_RHO));
    study.choose(
        "function",
        "piecewise linear through (0, 1), (1, 0) and (2, 2), read off the figure",
    );
    study.choose("line", "0.75x + 0.5, read off the figure");
    study.plots.push(function.chart("liu-gap-band", PRINTED_RHO, model));
}

pub(super) fn simulation(study: &mut Study, setup: &Setup, key: Key) -> Result<()> {
    const PRINTED_REGRET: f64 = 11.3;
    let function = Function::through([(-2.0, -1.0), (-1.0, -2.0), (0.0, 0.0)]);
    // The least ρ is convex in the slope, so the best slope is where it starts to rise.
    let rho_at = |slope: f64| function.least_rho(|x| slope * x);
    let slope = bisect(0.0, 2.0, |slope| rho_at(slope + 1e-12) > rho_at(slope));
    let arms = Arms::new(function.0.iter().map(|&(x, _)| [x]))?;
    let means = function.0.iter().map(|point| point.1).collect();
    let instance = Instance::new(arms, means, Noise::Gaussian { sd: 0.1 })?;
    let spec = PolicySpec::new("warmed-up", "uniform rounds, then LinUCB", WarmedUp::new);
    let params = policy::linucb().settle(&Params::new(), &instance)?;
    study.choose(
        "function",
        "piecewise linear through (−2, −1), (−1, −2) and (0, 0), read off the figure",
    );
    study.choose("arms", format!("{} points, evenly spaced", function.0.len()));
    study.choose(
        "LinUCB",
        format!("{params}, with Gaussian noise; it learns from the uniform rounds"),
    );
    let entrants = [("10 uniform rounds, then linucb".to_owned(), spec, params)];
    let size = (setup.size(1000, 100), HORIZON);
    let race = Race::run(&entrants, size, &[UNIFORM_ROUNDS], key, |_| Ok(instance.clone()))?;
    let (early, all) = (race.at(0, UNIFORM_ROUNDS), race.at(0, HORIZON));
    let late: Vec<_> = all.iter().zip(early).map(|(all, early)| all - early).collect();
    let spread = Interval { lower: quantile(&all, 0.025), upper: quantile(&all, 0.975) };
    let agreement =
        if spread.contains(PRINTED_REGRET) { Agreement::Agrees } else { Agreement::Differs };
    let one_run = Figure { interval: Some(spread), ..Figure::mean("regret of one run", &all) };
    study.notes.push(
        "The paper plots one run, so its regret is set against the middle 95% of our runs."
            .to_owned(),
    );
    study.figures.extend([
        Figure::computed("least ρ of any line", nine_digits(rho_at(slope))),
        Figure::computed("that line's slope", nine_digits(slope)),
        one_run.beside(PRINTED_REGRET, agreement),
        Figure::mean("mean regret", &all),
        Figure::mean("regret added by LinUCB's 100 rounds", &late).at_most(0.0),
    ]);
    study.plots.push(function.chart("liu-simulation-band", rho_at(slope), |x| slope * x));
    study.plots.extend(race.charts("liu-simulation", "Regret"));
    Ok(())
}

/// Uniform play for the first rounds, then LinUCB, which has seen every reward.
struct WarmedUp {
    uniform: Box<dyn Policy>,
    linucb: Box<dyn Policy>,
    rewards: u64,
}

impl WarmedUp {
    fn new() -> Self {
        Self { uniform: policy::uniform().make(), linucb: policy::linucb().make(), rewards: 0 }
    }
}

impl Policy for WarmedUp {
    fn start(&mut self, episode: &Episode<'_>) -> Result<()> {
        self.rewards = 0;
        self.uniform.start(episode).and(self.linucb.start(episode))
    }

    fn choose(&mut self) -> Result<usize> {
        if self.rewards < UNIFORM_ROUNDS { self.uniform.choose() } else { self.linucb.choose() }
    }

    fn observe(&mut self, arm: usize, reward: f64) -> Result<()> {
        self.rewards += 1;
        self.uniform.observe(arm, reward).and(self.linucb.observe(arm, reward))
    }
}
