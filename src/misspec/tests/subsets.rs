//! The fits that go through subsets of the arms: sparse and non-sparse deviations.

use super::{assert_close, fit, scattered};
use crate::bandit::Arms;
use crate::misspec::probes::{count_subsets, subsets};
use crate::misspec::sparse::trimmed_fits;
use crate::misspec::{NonSparse, Precision, Sparse, Target, probe_miss};
use crate::numeric::{Key, exact};

#[test]
fn there_are_as_many_subsets_as_the_binomial_coefficient() {
    for (count, size, ways) in [(7, 3, 35), (5, 5, 1), (5, 0, 1), (2, 3, 0)] {
        assert_eq!((count_subsets(count, size), subsets(count, size).count()), (ways as f64, ways));
    }
}

#[test]
fn every_quantile_of_the_misses_is_that_of_exact_arithmetic() {
    // Arm 1 doubles arm 0 and arm 2 is zero, so some triples are dependent.
    let rows = [
        [1.0, 2.0, 0.0],
        [2.0, 4.0, 0.0],
        [0.0; 3],
        [0.0, 1.0, 3.0],
        [5.0, 0.0, 1.0],
        [1.0, 1.0, 7.0],
    ];
    let (arms, means) = (Arms::new(rows).unwrap(), [3.0, -1.0, 0.5, 4.0, 1.25, -9.0]);
    let draws = subsets(6, 3).flat_map(|first| {
        (0..6)
            .filter(|arm| !first.contains(arm))
            .map(|last| [&first[..], &[last]].concat())
            .collect::<Vec<_>>()
    });
    let mut misses: Vec<_> = draws.filter_map(|draw| probe_miss(&arms, &means, &draw)).collect();
    misses.sort();
    assert_eq!(misses.len(), 7 * 3);
    for (rank, miss) in misses.iter().enumerate() {
        let found = fit(&NonSparse, &arms, &means, &[(rank as f64 + 0.5) / 21.0]);
        assert_close(&[found.tightest.unwrap()], &[exact::rounded(miss)], 1e-12);
        assert_eq!((found.precision, found.model), (Precision::Optimal, None));
    }
}

#[test]
fn with_too_many_draws_the_quantile_is_estimated_within_its_interval() {
    // Two of N equal arms with the means 0, 1/N, 2/N … differ by under l with chance 1 − (1 − l)².
    let arms = Arms::new([[1.0]; 1000]).unwrap();
    let means: Vec<_> = (0..1000).map(|arm| f64::from(arm) / 1000.0).collect();
    let found = fit(&NonSparse, &arms, &means, &[0.75]);
    let Precision::Estimated(interval) = found.precision else { panic!("{found:?}") };
    assert!(interval.contains(0.5) && interval.contains(found.tightest.unwrap()), "{found:?}");
    assert!((0.09..0.15).contains(&(interval.upper - interval.lower)), "2000 draws: {found:?}");
    let flat = fit(&NonSparse, &arms, &[1.0; 1000], &[0.75]);
    assert!(flat.tightest.is_none() && matches!(flat.precision, Precision::Estimated(_)));
}

#[test]
fn a_miss_that_rounding_could_explain_is_no_deviation() {
    for unit in [1e-20, 1.0, 1e20] {
        let arms = Arms::new([[1.0]; 2]).unwrap();
        let l = |share: f64| fit(&NonSparse, &arms, &[unit, unit * (1.0 + share)], &[0.0]).tightest;
        assert_eq!(l(0.9e-9), None, "{unit}");
        assert_close(&[l(1.1e-9).unwrap() / unit * 1e9], &[1.1], 1e-5);
    }
    let independent = fit(&NonSparse, &scattered(3, 3, 0).0, &[1.0, 2.0, 3.0], &[0.1]);
    assert!(independent.reason.unwrap().starts_with("no arm is left to test"));
}

/// Scattered means, of which the first `right` follow the weights 1, 2, 3 and so on.
fn planted(count: usize, dimension: usize, right: usize) -> (Arms, Vec<f64>, Vec<f64>) {
    let (arms, mut means) = scattered(count, dimension, 0);
    let weights: Vec<_> = (1..=dimension).map(|weight| weight as f64).collect();
    means[..right].copy_from_slice(&arms.predict(&weights)[..right]);
    (arms, means, weights)
}

#[test]
fn among_few_arms_the_fewest_wrong_ones_are_found_for_certain() {
    let (arms, means, weights) = planted(14, 2, 3);
    for unit in [1e-9, 1e9] {
        let found = fit(&Sparse, &arms, &means.iter().map(|m| m * unit).collect::<Vec<_>>(), &[]);
        assert_eq!((found.tightest, found.precision), (Some(11.0), Precision::Optimal));
        assert_close(
            &found.model.unwrap().iter().map(|w| w / unit).collect::<Vec<_>>(),
            &weights,
            1e-9,
        );
    }
}

#[test]
fn a_fit_with_huge_weights_is_neither_believed_nor_ruled_out() {
    // The fit through the first two arms has weights near 1e9, and misses the last by 1e-4.
    // So the least s is 1, but at that size the miss looks like rounding.
    let arms = Arms::new([[1.0, 1.0], [1.0, 1.0 + 1e-9], [2.0, 2.0]]).unwrap();
    let found = fit(&Sparse, &arms, &[0.0, 1.0, 1e-4], &[]);
    assert!(found.tightest >= Some(1.0) && found.precision == Precision::Searched, "{found:?}");
}

#[test]
fn among_many_arms_a_sparse_fit_is_certain_only_if_no_arm_is_wrong() {
    for (right, precision) in [(34, Precision::Optimal), (9, Precision::Searched)] {
        let (arms, means, _) = planted(34, 3, right);
        let found = fit(&Sparse, &arms, &means, &[]);
        assert_eq!((found.tightest, found.precision), (Some(34.0 - right as f64), precision));
    }
}

#[test]
fn dropping_an_eighth_of_the_arms_at_a_time_uncovers_the_model_that_most_follow() {
    let (arms, means, weights) = planted(32, 6, 26);
    let target = Target::new(&arms, &means, Key::new(0)).unwrap();
    let fits = trimmed_fits(&target, &Vec::from_iter(0..32));
    assert_eq!(fits.len(), [32, 28, 24, 21, 18, 15, 13, 11, 9, 7, 6].len());
    assert_close(&fits[0], target.least_squares(), 1e-12);
    assert_close(&fits[10], &weights, 1e-9);
}
