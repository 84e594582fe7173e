//! Ghosh §7.1: RLB's error rates and regret on random instances, and those of its repair.

use super::regret::{Race, count};
use super::{Figure, Setup, Study, error_rates};
use crate::Result;
use crate::bandit::{Arms, Instance, Noise};
use crate::numeric::Key;
use crate::policy::{self, lack_of_fit::LackOfFit};
use crate::scenario::probes::ProbeSettings;
use crate::sim::{chooses_ucb, rlb_chooses_ucb};

pub(super) const DIMENSION: usize = 20;
const ARMS: usize = 1000;
const SETTINGS: ProbeSettings = ProbeSettings::SYNTHETIC;
const PROBE_PULLS: u64 = (DIMENSION as u64 + 1) * SETTINGS.k as u64;
const PRINTED_RATE: f64 = 1e-4;

/// A reading of "every deviation exceeds 2": sizes uniform between 2 and `most`.
#[derive(Clone, Copy)]
pub(super) struct Deviations {
    name: &'static str,
    most: f64,
    signed: bool,
}

pub(super) const SIGNED: Deviations = Deviations { name: "±(2 to 2.1)", most: 2.1, signed: true };
const READINGS: [Deviations; 4] = [
    Deviations { name: "+(2 to 2.1)", most: 2.1, signed: false },
    SIGNED,
    Deviations { name: "+(2 to 20)", most: 20.0, signed: false },
    Deviations { name: "±(2 to 20)", most: 20.0, signed: true },
];

/// Features and linear means in [0, 1], with `‖θ‖ ≤ 1`.
pub(super) fn draw(count: usize, deviations: Option<Deviations>, key: Key) -> Result<Instance> {
    let mut stream = key.stream();
    let arms = Arms::from_flat((0..count * DIMENSION).map(|_| stream.unit()).collect(), DIMENSION)?;
    let weights: Vec<_> = (0..DIMENSION).map(|_| stream.unit()).collect();
    let total: f64 = weights.iter().sum();
    let mut means = arms.predict(&weights.iter().map(|weight| weight / total).collect::<Vec<_>>());
    if let Some(Deviations { most, signed, .. }) = deviations {
        for mean in &mut means {
            let sign = if signed && stream.unit() < 0.5 { -1.0 } else { 1.0 };
            *mean += sign * (most - (most - 2.0) * stream.unit());
        }
    }
    Instance::new(arms, means, Noise::Gaussian { sd: SETTINGS.noise })
}

pub(super) fn run(study: &mut Study, setup: &Setup, key: Key) -> Result<()> {
    let (instances, horizon) = setup.size((1000, 5000), (4, 2000));
    study.notes.push(format!(
        "{ARMS} arms in {DIMENSION} dimensions, k = 50, λ = 0.001, R = 0.1 and error probabilities \
         of 0.001; regret over {instances} instances. The paper's 1000 instances cannot resolve a \
         rate of 1e-4, so each rate has more runs, each on a new instance."
    ));
    rates(study, setup, key.child("rates"))?;
    regrets(study, (instances, horizon), key.child("regret"))?;
    study.plots.extend(error_rates::charts(setup.size(200, 10), key.child("against k"))?);
    study
        .choose("features", "uniform on [0, 1]; θ is uniform weights scaled to sum to 1, so S = 1");
    study.choose("noise", "Gaussian");
    study.choose(
        "deviations",
        "uniform in size, all positive (+) or of random sign (±); curves use ±(2 to 2.1)",
    );
    study.choose(
        "intervals",
        "both widened by √log k, as in the appendix, and plain; curves use widened",
    );
    study.choose("probes", "the first d+1 arms, and their rewards are not reused. Arms are independent, so a run for a rate draws only those that are probed");
    study.choose("UCB", "ucb1, with scale 1");
    study.choose("horizon", horizon);
    Ok(())
}

fn rates(study: &mut Study, setup: &Setup, key: Key) -> Result<()> {
    for deviations in [None].into_iter().chain(READINGS.map(Some)) {
        let what =
            deviations.map_or("false alarms".to_owned(), |law| format!("misses, {}", law.name));
        let (key, is_linear) = (key.child(&what), deviations.is_none());
        let runs = setup.size(if is_linear { 100_000 } else { 20_000 }, 300);
        for (widen, form) in [(true, "widened"), (false, "plain")] {
            let params = ProbeSettings { widen, ..SETTINGS }.params();
            let errors = count(runs, key, |key| {
                let instance = draw(DIMENSION + 1, deviations, key.child("instance"))?;
                Ok(rlb_chooses_ucb(&instance, &params, key)? == is_linear)
            })?;
            let figure = Figure::rate(format!("{what}: rlb, {form}"), errors, runs);
            study.figures.push(figure.at_most(PRINTED_RATE));
        }
        // Telling its level of 5e-5 from 1e-4 takes some dozens of false alarms.
        let runs = if is_linear { setup.size(800_000, runs) } else { runs };
        let params = SETTINGS.params();
        let errors = count(runs, key, |key| {
            let instance = draw(2 * (DIMENSION + 1), deviations, key.child("instance"))?;
            Ok(chooses_ucb::<LackOfFit>(&instance, &params, key)? == is_linear)
        })?;
        study.figures.push(Figure::rate(format!("{what}: rlb-lack-of-fit"), errors, runs));
    }
    Ok(())
}

fn regrets(study: &mut Study, (instances, horizon): (usize, u64), key: Key) -> Result<()> {
    let params = SETTINGS.params().with("delta", SETTINGS.delta_fit);
    let entrants = [policy::oful(), policy::ucb1(), policy::rlb(), policy::rlb_lack_of_fit()]
        .map(|spec| (spec.id().to_owned(), spec, params.clone()));
    let marks = [PROBE_PULLS, horizon - PROBE_PULLS];
    for (kind, deviations, ideal) in [("linear", None, 0), ("non-linear", Some(SIGNED), 1)] {
        let instance = |key| draw(ARMS, deviations, key);
        let race = Race::run(&entrants, (instances, horizon), &marks, key.child(kind), instance)?;
        for (at, (label, ..)) in entrants.iter().enumerate() {
            let regret = race.at(at, horizon);
            study.figures.push(Figure::mean(format!("{kind}: regret of {label}"), &regret));
        }
        let yardstick = race.at(ideal, horizon - PROBE_PULLS);
        for (at, (label, ..)) in entrants.iter().enumerate().skip(2) {
            let runs = race.at(at, horizon).into_iter().zip(race.at(at, PROBE_PULLS));
            let ratios: Vec<_> =
                runs.zip(&yardstick).map(|((all, probes), ideal)| (all - probes) / ideal).collect();
            let quantity = format!("{kind}: {label} ÷ {}, probes aside", entrants[ideal].0);
            study.figures.push(Figure::mean(quantity, &ratios));
        }
        let title = format!("Regret on {kind} instances");
        study.plots.extend(race.charts(&format!("ghosh-synthetic-{kind}"), &title));
    }
    Ok(())
}
