//! Tightest bands, against the dual of their linear program.

use super::{Bare, assert_close, fit, scattered};
use crate::bandit::Arms;
use crate::misspec::probes::subsets;
use crate::misspec::{
    Definition, FeatureNoise, GapAdjusted, GapPlusUniform, OrderPreserving, Precision, Realizable,
    Target, Uniform, WeakGapAdjusted,
};
use crate::numeric::{Key, vector};

/// The least t with `|w·row − target| ≤ t·scale + slack` on every row of two features.
///
/// Any three rows have a combination λ that is zero, which forces
/// `|Σ λ·target| ≤ Σ |λ|·(t·scale + slack)`. By Helly's theorem some three force the least t.
fn dual(rows: &Arms, targets: &[f64], band: impl Fn(usize) -> (f64, f64)) -> f64 {
    let cross = |a, b| rows.get(a)[0] * rows.get(b)[1] - rows.get(a)[1] * rows.get(b)[0];
    let forced = |three: Vec<usize>| {
        let (mut miss, mut scale, mut slack) = (0.0, 0.0, 0.0);
        for at in 0..3 {
            let (row, lambda) = (three[at], cross(three[(at + 1) % 3], three[(at + 2) % 3]));
            miss += lambda * targets[row];
            scale += lambda.abs() * band(row).0;
            slack += lambda.abs() * band(row).1;
        }
        (f64::abs(miss) - slack) / scale
    };
    vector::max(subsets(rows.count(), 3).map(forced)).max(0.0)
}

fn gaps(means: &[f64]) -> Vec<f64> {
    means.iter().map(|mean| vector::max(means.iter().copied()) - mean).collect()
}

/// Nine arms whose means are linear but for deviations of about a tenth, in the given unit.
fn bent(seed: u64, unit: f64) -> (Arms, Vec<f64>) {
    let (arms, deviations) = scattered(9, 2, seed);
    let linear = arms.predict(&[1.0, -2.0]);
    (arms, linear.iter().zip(deviations).map(|(f, off)| (f + off / 10.0) * unit).collect())
}

/// The tightest parameter, once its model is seen to meet the condition.
#[track_caller]
fn tightest(definition: &dyn Definition, arms: &Arms, means: &[f64], held: &[f64]) -> Option<f64> {
    let (found, target) =
        (fit(definition, arms, means, held), Target::new(arms, means, Key::new(0)));
    let (value, sample) = (found.tightest?, target.unwrap().sample(found.model.unwrap()).unwrap());
    assert!(definition.holds(&sample, &[&[value], held].concat()), "{}", definition.id());
    Some(value)
}

#[test]
fn uniform_bands_are_the_narrowest_in_any_unit() {
    for (seed, unit) in (0..6).zip([1.0, 1e-12, 1e12].into_iter().cycle()) {
        let (arms, means) = bent(seed, unit);
        let least = |rho: f64| dual(&arms, &means, |arm| (1.0, rho * gaps(&means)[arm])) / unit;
        let found = tightest(&Uniform, &arms, &means, &[]).unwrap();
        assert_close(&[found / unit], &[least(0.0)], 1e-8);
        for rho in [0.01, 0.04, 30.0] {
            let found = tightest(&GapPlusUniform, &arms, &means, &[rho]).unwrap();
            assert_close(&[found / unit], &[least(rho)], 1e-8);
        }
    }
}

#[test]
fn bands_that_grow_with_the_gap_are_the_narrowest_in_any_unit() {
    for (seed, unit) in (0..6).zip([1.0, 1e-12, 1e12].into_iter().cycle()) {
        let (arms, means) = bent(seed, unit);
        let (gaps, target) = (gaps(&means), Target::new(&arms, &means, Key::new(0)).unwrap());
        let best = arms.get(vector::argmax(means.iter().copied()));
        let from_best = Arms::new(arms.iter().map(|x| [best[0] - x[0], best[1] - x[1]])).unwrap();
        let found = [
            tightest(&GapAdjusted, &arms, &means, &[]).unwrap(),
            tightest(&WeakGapAdjusted, &arms, &means, &[]).unwrap(),
            target.gap_weighted(2).unwrap().as_ref().unwrap().width * unit,
        ];
        let least = [
            dual(&arms, &means, |arm| (gaps[arm], 0.0)),
            dual(&from_best, &gaps, |arm| (gaps[arm], 0.0)),
            dual(&arms, &means, |arm| (gaps[arm] * gaps[arm], 0.0)) * unit,
        ];
        assert_close(&found, &least, 1e-8);
    }
}

#[test]
fn a_rho_counts_only_if_it_is_clearly_below_one() {
    // The best arm forces w = 1, so the other, whose gap is 1, is missed by its feature.
    let with = |rho: f64| fit(&GapAdjusted, &Arms::new([[1.0], [-rho]]).unwrap(), &[1.0, 0.0], &[]);
    assert_close(&[with(0.999_999).tightest.unwrap()], &[0.999_999], 1e-12);
    assert_eq!([with(0.999_999_99).tightest, with(1.0).tightest], [None; 2]);
    assert_eq!(with(2.5).reason.unwrap(), "no ρ below 1 fits: it would take ρ = 2.5000");
    let peak_inside = Arms::new([[0.0], [1.0], [2.0]]).unwrap();
    assert_eq!(fit(&WeakGapAdjusted, &peak_inside, &[0.0, 1.0, 0.0], &[]).tightest, None);
}

#[test]
fn rounding_in_the_means_is_neither_a_gap_nor_a_miss() {
    for unit in [1e-20, 1.0, 1e20] {
        let arms = Arms::new([[1.0], [1.0], [0.5]]).unwrap();
        let off_by = |share: f64| {
            let means = [unit, unit * (1.0 - share), unit / 2.0];
            let target = Target::new(&arms, &means, Key::new(0)).unwrap();
            let band = target.gap_weighted(1).unwrap().clone().unwrap();
            (target.best_arms(), target.largest_miss(&[unit], |_| 0.0) > 0.0, band.width > 0.0)
        };
        assert_eq!(off_by(2e-13), (vec![0, 1], false, false), "{unit}");
        assert_eq!(off_by(9e-13), (vec![0], true, true), "{unit}");
    }
}

#[test]
fn linear_means_need_no_allowance_and_others_are_not_realizable() {
    let (arms, others) = scattered(9, 2, 0);
    let linear = arms.predict(&[1.0, -2.0]);
    for definition in [&Realizable as &dyn Definition, &Uniform, &FeatureNoise, &OrderPreserving] {
        let found = fit(definition, &arms, &linear, &[]);
        assert_eq!(found.tightest, Some(0.0), "{}", definition.id());
        assert_close(&found.model.unwrap(), &[1.0, -2.0], 1e-14);
    }
    assert_eq!(fit(&Realizable, &arms, &others, &[]).tightest, None);
}

#[test]
fn feature_noise_takes_the_better_of_the_minimax_and_the_least_squares_model() {
    let eta = |means: &[f64]| {
        let found = fit(&FeatureNoise, &Arms::new(vec![[1.0]; means.len()]).unwrap(), means, &[]);
        assert_eq!(found.precision, Precision::Searched);
        found.tightest
    };
    // Minimax takes the middle of the means, and least squares their average.
    assert_close(&[eta(&[1.0, 1.0, 7.0]).unwrap()], &[3.0 / 4.0], 1e-9);
    assert_close(&[eta(&[-1.0, 5.0, 5.0]).unwrap()], &[4.0 / 3.0], 1e-9);
    assert_eq!(eta(&[0.0, 0.0]), Some(0.0));
    assert_eq!(fit(&FeatureNoise, &Arms::new([[0.0]]).unwrap(), &[1.0], &[]).tightest, None);
}

#[test]
fn an_order_is_found_however_uneven_its_steps_and_never_where_there_is_none() {
    let arms = Arms::new([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [2.0, 0.0], [2.0, 1.0], [0.0, 3.0]]);
    let arms = arms.unwrap();
    // The weights 1 and 2 give 0, 1, 2, 2, 4 and 6.
    for means in [[-9.0, 1.0, 2.0, 2.0, 3.0, 4.0], [0.0, 1e-10, 2e-10, 2e-10, 1.0, 1.0 + 1e-10]] {
        assert_eq!(tightest(&OrderPreserving, &arms, &means, &[]), Some(0.0), "{means:?}");
    }
    for means in [[0.0, 3.0, 2.0, 2.0, 4.0, 6.0], [0.0, 1.0, 2.0, 2.0, 6.0, 4.0]] {
        assert_eq!(tightest(&OrderPreserving, &arms, &means, &[]), None, "{means:?}");
    }
}

#[test]
fn a_search_comes_close_to_a_band_that_none_of_its_starts_aims_at() {
    let relative = Bare(|sample, t| sample.values().all(|(f, f0)| (f - f0).abs() <= t * f0.abs()));
    let root_gap = Bare(|sample, t| {
        let allowance = |f0: f64| t * (sample.best_mean() - f0).sqrt();
        sample.values().all(|(f, f0)| sample.at_most((f - f0).abs(), allowance(f0)))
    });
    for unit in [1e-6, 1e3] {
        let (arms, means) = bent(1, unit);
        let least = [
            (relative, dual(&arms, &means, |arm| (means[arm].abs(), 0.0))),
            (root_gap, dual(&arms, &means, |arm| (gaps(&means)[arm].sqrt(), 0.0))),
        ];
        for (definition, least) in least {
            let ratio = tightest(&definition, &arms, &means, &[]).unwrap() / least;
            assert!((1.0 - 1e-9..1.001).contains(&ratio), "{ratio} at {unit}");
        }
    }
}

#[test]
fn a_search_reports_either_end_of_the_range_as_its_own_finding() {
    let (arms, means) = bent(0, 1.0);
    let [always, never] =
        [Bare(|_, _| true), Bare(|_, _| false)].map(|it| fit(&it, &arms, &means, &[]));
    assert_eq!((always.tightest, always.precision), (Some(0.0), Precision::Searched));
    assert_eq!(never.reason.unwrap(), "no model was found with t in [0.0, 100.0]");
    assert_eq!(never.precision, Precision::Searched);
    let step = fit(&Bare(|_, t| t >= 0.003), &arms, &means, &[]).tightest.unwrap();
    assert_close(&[step / 0.003], &[1.0], 1e-9);
}
