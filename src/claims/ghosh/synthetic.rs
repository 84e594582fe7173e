//! The error rates that §7.1 reports. Only the first d + 1 of its 1000 arms bear on RLB's test.

use serde::{Deserialize, Serialize};

use super::probed::{Probed, WELL_FORMED};
use crate::Result;
use crate::bandit::{Instance, Noise};
use crate::check::{Cases, Chance, Claim, Control};
use crate::numeric::Key;
use crate::scenario::probes::ProbeSettings;
use crate::scenario::synthetic::{self, DIMENSION, PRINTED_RATE};
use crate::sim::rlb_chooses_ucb;

/// How many random instances are decided, each on its own.
const INSTANCES: u64 = 16;

/// A law for the deviations: sizes uniform on an interval, and random signs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Deviations {
    least: f64,
    most: f64,
    widen: bool,
}

/// One instance of the experiment.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Drawn {
    #[serde(flatten)]
    probed: Probed,
    means: Vec<f64>,
    noise_sd: f64,
}

impl Deviations {
    fn draw(self, key: Key) -> Result<Drawn> {
        let law = synthetic::Deviations { least: self.least, most: self.most, signed: true };
        let instance = synthetic::draw(DIMENSION + 1, Some(law), key)?;
        let (arms, means) = (instance.arms().clone(), instance.means().to_vec());
        let settings = ProbeSettings { widen: self.widen, ..ProbeSettings::SYNTHETIC };
        Ok(Drawn { probed: Probed { arms, settings }, means, noise_sd: settings.noise })
    }
}

impl Drawn {
    /// Instances with deviations in the interval, half of them with widened intervals.
    fn several(least: f64, most: f64, key: Key) -> Result<Vec<Self>> {
        (0..INSTANCES)
            .map(|index| Deviations { least, most, widen: index % 2 == 0 }.draw(key.index(index)))
            .collect()
    }

    fn cases(list: fn(Key) -> Result<Vec<Self>>) -> Cases<Self> {
        Cases::listed(list)
            .well_formed(WELL_FORMED, |drawn| drawn.probed.is_well_formed())
            .well_formed("a mean for each arm, and positive noise", |drawn| {
                drawn.means.len() == drawn.probed.arms.count() && drawn.noise_sd > 0.0
            })
            .premise("noise", "the noise is no larger than the R that RLB is given", |drawn| {
                drawn.noise_sd <= drawn.probed.settings.noise
            })
    }

    fn chooses_ucb(&self, key: Key) -> Result<bool> {
        let noise = Noise::Gaussian { sd: self.noise_sd };
        let instance = Instance::new(self.probed.arms.clone(), self.means.clone(), noise)?;
        rlb_chooses_ucb(&instance, &self.probed.params(false), key)
    }
}

fn false_alarm() -> Claim {
    let cases = Drawn::cases(|key| {
        let mut drawn = Drawn::several(0.0, 0.0, key)?;
        drawn.push(Drawn { noise_sd: 100.0 * drawn[0].noise_sd, ..drawn[0].clone() });
        Ok(drawn)
    });
    let alarm = Chance::of_event(|_| Ok(PRINTED_RATE), Drawn::chooses_ucb)
        .closed_form(|drawn| Ok(drawn.probed.law()?.ucb_rate(&drawn.means, drawn.noise_sd)));
    let statement = "In the synthetic experiment, RLB's false-alarm rate is at most 1e-4.";
    Claim::new("ghosh.synthetic-false-alarm", statement, cases.chance(alarm))
        .source("Ghosh, §7.1")
        .formula("P(UCB) ≤ 1e-4", r"P(\text{UCB}) \le 10^{-4}")
        .method("Each of 16 random instances is decided by the closed form, with and without widening. We take S = 1.")
        .control(Control::dropping("noise"))
}

fn miss() -> Claim {
    let test = Cases::listed(|_| Ok(vec![Deviations { least: 2.0, most: 20.0, widen: false }]))
        .premise("deviations", "every deviation exceeds 2 in size", |law| {
            law.least >= 2.0 && law.most > law.least
        })
        .chance(Chance::of_event(
            |_| Ok(PRINTED_RATE),
            |law: &Deviations, key| Ok(!law.draw(key.child("instance"))?.chooses_ucb(key)?),
        ));
    let statement = "In the synthetic experiment, with every deviation above 2, RLB's miss rate is at most 1e-4.";
    Claim::new("ghosh.synthetic-miss", statement, test)
        .source("Ghosh, §7.1")
        .formula("P(OFUL) ≤ 1e-4", r"P(\text{OFUL}) \le 10^{-4}")
        .method(
            "The paper's rate is over random instances, so each trial draws one. It gives no law \
             for the deviations. Ours is generous: sizes up to 20, random signs, and intervals that \
             are not widened. The verdict is that the stated set-up does not give this rate. It \
             says nothing of the law that the authors ran.",
        )
        .corrected_by("ghosh.synthetic-miss.corrected")
        .control(Control::tightening(0.5))
}

fn corrected_miss() -> Claim {
    let cases = Drawn::cases(|key| {
        Ok([Drawn::several(2.0, 20.0, key)?, Drawn::several(2.0, 2.5, key.child("near"))?].concat())
    })
    .premise(
        "separated",
        "the probes' fit misses by τ + b̃ + √(2v·log 1e4) or more",
        |drawn| {
            drawn.probed.law().is_ok_and(|law| {
                law.corrected_miss(&drawn.means, law.fit.miss(&drawn.means)) <= PRINTED_RATE
            })
        },
    );
    let miss =
        Chance::of_event(|_| Ok(PRINTED_RATE), |drawn: &Drawn, key| Ok(!drawn.chooses_ucb(key)?))
            .closed_form(|drawn| Ok(drawn.probed.law()?.oful_rate(&drawn.means, drawn.noise_sd)));
    let statement = "The miss rate is at most 1e-4 where the deviations do not cancel in the \
                     probes' fit. Their size alone does not ensure that.";
    Claim::new("ghosh.synthetic-miss.corrected", statement, cases.chance(miss))
        .source("Ghosh, §7.1, corrected")
        .formula("P(OFUL) ≤ 1e-4", r"P(\text{OFUL}) \le 10^{-4}")
        .method(
            "Of 32 random instances, each that meets the premises is decided by the closed form.",
        )
        .control(Control::dropping("separated"))
}

pub(super) fn claims() -> Vec<Claim> {
    vec![false_alarm(), miss(), corrected_miss()]
}
