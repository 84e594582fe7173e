//! Tightest parameters, against values worked out by hand and against planted models.

use std::sync::Arc;

use banditcheck::bandit::{Arms, Instance, Noise};
use banditcheck::laws::{Classification, classify};
use banditcheck::misspec::{self, Precision};
use banditcheck::numeric::Key;
use banditcheck::search::Space;

use crate::typed::typed;

fn classified(arms: Arms, means: Vec<f64>) -> Classification {
    let instance = Instance::new(arms, means, Noise::Gaussian { sd: 0.1 }).unwrap();
    let mut definitions = misspec::builtin();
    let same = typed("abs(f - f0) <= rho * (f0_star - f0)", "rho = [0, 0.99]");
    definitions.push(Arc::new(same.unwrap()));
    classify(&instance, &definitions, 1_000_000, 0).unwrap()
}

fn tightest(found: &Classification, id: &str) -> Option<f64> {
    found.definitions.iter().find(|one| one.id == id).unwrap().fit.tightest
}

#[test]
fn three_arms_worked_by_hand_at_any_scale_and_with_dependent_columns() {
    for scale in [1.0, 1e-9, 1e9] {
        let arms = Arms::new([-2.0, -1.0, 0.0].map(|x| [x * scale, 3.0 * x, 0.0])).unwrap();
        let found = classified(arms, vec![-1.0, -2.0, 0.0]);
        for (id, value) in [
            ("uniform", 1.0),
            ("gap-adjusted", 0.6),
            ("weak-gap-adjusted", 0.6),
            ("typed", 0.6),
            ("gap-plus-uniform", 1.0 / 6.0),
            ("sparse", 1.0),
        ] {
            assert!((tightest(&found, id).unwrap() - value).abs() < 1e-7, "{id}: {found:#?}");
        }
        for id in ["realizable", "order-preserving", "non-sparse"] {
            assert_eq!(tightest(&found, id), None, "{id}");
        }
        assert_eq!((found.rank, found.outlook.favours), (1, "ucb1"));
    }
}

#[test]
fn tied_best_arms_that_no_model_matches_rule_out_every_rho() {
    let found = classified(Arms::new([[1.0], [2.0], [3.0]]).unwrap(), vec![1.0, 0.0, 1.0]);
    assert_eq!(tightest(&found, "gap-adjusted").or(tightest(&found, "weak-gap-adjusted")), None);
    assert!(found.definitions[2].fit.reason.as_ref().unwrap().starts_with("no ρ below 1 fits"));
    // The six ordered pairs miss by 2, 2, 1, 1, 2/3 and 2/3.
    assert!((tightest(&found, "non-sparse").unwrap() - 2.0 / 3.0).abs() < 1e-12);
}

#[test]
fn no_tightest_parameter_is_looser_than_the_one_that_a_sample_was_built_with() {
    for definition in misspec::builtin() {
        let (maker, ranges) = (definition.clone(), definition.parameters());
        let values: Vec<_> = ranges.iter().map(|range| range.loosest()).collect();
        let (sign, built) = match ranges.first() {
            Some(range) => (if range.reversed { -1.0 } else { 1.0 }, range.loosest()),
            None => (1.0, 0.0),
        };
        let space = Space::new(move |draw| maker.generate(draw, &values).ok());
        for sample in (0..60).filter_map(|seed| space.sample(seed).value) {
            let noise = Noise::Gaussian { sd: 0.1 };
            let instance = Instance::new(sample.arms().clone(), sample.means().to_vec(), noise);
            let found = classify(&instance.unwrap(), std::slice::from_ref(&definition), 10, 0);
            let fit = found.unwrap().definitions.remove(0).fit;
            let within = fit.tightest.is_some_and(|value| sign * (value - built) < 1e-6);
            let bound_only = definition.id() == "feature-noise";
            assert!(within || bound_only, "{} {fit:?} {sample:?}", definition.id());
        }
    }
}

#[test]
fn planted_models_are_found_among_many_badly_scaled_arms() {
    let mut random = Key::new(0).stream();
    let scales = [1e-4, 1.0, 1e4, 30.0, 1.0];
    let arms = Arms::new((0..400).map(|_| scales.map(|scale| scale * random.normal()))).unwrap();
    let linear = arms.predict(&scales.map(|scale| 0.05 / scale));
    let found = classified(arms.clone(), linear.clone());
    assert_eq!(tightest(&found, "realizable").and(tightest(&found, "uniform")), Some(0.0));
    assert_ne!(found.outlook.favours, "ucb1");

    let bent = classified(arms.clone(), linear.iter().map(|f| f + 9.0 * f * f * f).collect());
    assert_eq!(tightest(&bent, "order-preserving"), Some(0.0));
    assert!(matches!(bent.definitions[8].fit.precision, Precision::Estimated(_)));

    let spiked = linear.iter().enumerate().map(|(arm, f)| f + f64::from(arm % 10 == 0));
    assert_eq!(tightest(&classified(arms, spiked.collect()), "sparse"), Some(40.0));
}
