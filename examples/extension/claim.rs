//! A claim: under a uniform error of ε, the model's best arm loses at most 2ε.

use banditcheck::check::{Cases, Claim, Control, Sides};
use banditcheck::misspec::{Definition, Sample, Uniform};

const EPSILON: f64 = 0.25;

pub fn greedy_loss() -> Claim {
    let test = Cases::searched(|draw| Uniform.generate(draw, &[EPSILON]))
        .premise("uniform", "|f − f0| ≤ ε", |sample| Uniform.holds(sample, &[EPSILON]))
        .inequality(|sample: &Sample| {
            let chosen = sample.values().filter(|&(f, _)| f == sample.best_prediction());
            let loss = chosen.map(|(_, f0)| sample.best_mean() - f0).fold(0.0, f64::max);
            Ok(Sides::new(loss, 2.0 * EPSILON))
        });
    Claim::new("mine.greedy-loss", "The model's best arm loses at most 2ε.", test)
        .control(Control::tightening(0.75))
}

#[test]
fn it_holds_and_its_control_fails() -> banditcheck::Result<()> {
    let finding = greedy_loss().verify(&banditcheck::check::Settings::default())?;
    assert_eq!(finding.problem, None);
    Ok(())
}
