//! Linear models in well-conditioned coordinates.

use super::{assert_close, scattered};
use crate::bandit::Arms;
use crate::misspec::fit::Basis;
use crate::numeric::vector::dot;

fn basis(arms: &Arms) -> Basis {
    Basis::of(arms.iter(), arms.dimension())
}

/// The features 1, t and t² at t = 0, 1, …, 4.
fn parabolas() -> Arms {
    Arms::new([0.0, 1.0, 2.0, 3.0, 4.0].map(|t| [1.0, t, t * t])).unwrap()
}

#[test]
fn directions_are_orthonormal_models_whatever_the_units_and_dependent_features() {
    let (plain, _) = scattered(11, 3, 0);
    let mixed = |x: &[f64]| [x[0] * 1e200, 0.0, x[1] * 1e-200, x[0] - x[1], x[2]];
    let arms = Arms::new(plain.iter().map(mixed)).unwrap();
    let directions = basis(&arms).directions;
    assert_eq!(directions.len(), 3);
    for (at, one) in directions.iter().enumerate() {
        assert_close(&arms.predict(&one.weights), &one.values, 1e-13);
        let products: Vec<_> = directions.iter().map(|it| dot(&it.values, &one.values)).collect();
        assert_close(&products, &[0, 1, 2].map(|other| f64::from(other == at)), 1e-14);
    }
}

#[test]
fn a_feature_that_is_nearly_dependent_counts_down_to_1e_10_and_stays_orthogonal() {
    let nearly = |off: f64| basis(&Arms::new([[1.0, 1.0], [2.0, 2.0 + off], [3.0, 3.0]]).unwrap());
    assert_eq!([nearly(1e-9).rank(), nearly(1e-10).rank()], [2, 1]);
    let directions = nearly(1e-9).directions;
    assert!(dot(&directions[0].values, &directions[1].values).abs() < 1e-14);
}

#[test]
fn least_squares_leaves_just_what_is_orthogonal_to_the_features() {
    // The fourth difference, 1 −4 6 −4 1, is orthogonal to every parabola. The rest is 3 + 2t − t².
    let (arms, targets) = (parabolas(), [4.0, 0.0, 9.0, -4.0, -4.0]);
    let mut basis = basis(&arms);
    assert_close(&basis.least_squares(arms.iter(), &targets), &[3.0, 2.0, -1.0], 1e-13);
    basis.centre(&targets);
    assert_close(&basis.origin.weights, &[3.0, 2.0, -1.0], 1e-13);
    assert_close(&basis.origin.values, &[3.0, 4.0, 3.0, 0.0, -5.0], 1e-13);
}

#[test]
fn every_pinned_model_hits_its_rows_however_short_or_repeated_they_are() {
    for short in [1.0, 1e-11] {
        let rows = [
            [1.0, 2.0, 3.0],
            [2.0, 4.0, 6.0],
            [short, 0.0, -short],
            [1.0, 5.0, 1.0],
            [0.0, 1.0, 0.0],
        ];
        let arms = Arms::new(rows).unwrap();
        let mut pinned = basis(&arms);
        pinned.pin(&[0, 1, 2], &[7.0, 14.0, 3.0 * short]);
        assert_eq!(pinned.rank(), 1, "{short}");
        for z in [0.0, 5.0] {
            let values = arms.predict(&pinned.at(&[z]).weights);
            assert_close(&[values[0], values[1], values[2] / short], &[7.0, 14.0, 3.0], 1e-9);
        }
    }
}

#[test]
fn weighing_scales_each_row_of_every_model_and_keeps_the_weights() {
    let mut basis = basis(&parabolas());
    basis.centre(&[1.0, 2.0, 5.0, 10.0, 17.0]);
    let (factors, before) = ([2.0, 0.0, -3.0, 1.0, 0.5], basis.at(&[1.0, 2.0, 3.0]));
    basis.weigh(&factors);
    let after = basis.at(&[1.0, 2.0, 3.0]);
    let expected: Vec<_> = before.values.iter().zip(factors).map(|(v, by)| v * by).collect();
    assert_close(&after.values, &expected, 1e-13);
    assert_eq!(after.weights, before.weights);
    assert_close(
        &[basis.origin.values[2] + dot(&basis.row(2), &[1.0, 2.0, 3.0])],
        &expected[2..3],
        1e-13,
    );
}

#[test]
fn a_row_is_pinned_by_its_largest_coordinate_so_that_the_others_barely_move() {
    let mut pinned = basis(&Arms::new([[1.0, 0.0], [1e-8, 1.0]]).unwrap());
    pinned.pin(&[0], &[3.0]);
    assert_close(&pinned.origin.values, &[3.0, 0.0], 1e-7);
}
