//! When two sides count as a violation, and which of several is the worst.

use crate::check::Sides;
use crate::numeric::exact;

#[test]
fn the_margin_is_a_millionth_of_the_sides_at_any_size() {
    for size in [1e-200, 1.0, 1e200] {
        assert!(Sides::new(size * 1.000_001_1, size).exceeded(), "{size}");
        assert!(!Sides::new(size * 1.000_000_9, size).exceeded(), "{size}");
        assert!(Sides::new(-size, -size * 1.000_001_1).exceeded(), "{size}");
    }
    assert!(!Sides::new(0.0, 0.0).exceeded());
    assert!(!Sides::new(1.0009, 1.0).cancelled_from(1000.0).exceeded());
    assert!(Sides::new(1.0011, 1.0).cancelled_from(1000.0).exceeded());
}

#[test]
fn an_identity_is_on_the_edge_when_it_holds_and_past_it_on_either_side() {
    let equal = |lhs, rhs| Sides::equal(exact::of(lhs), exact::of(rhs));
    assert_eq!((equal(3.0, 3.0).exceeded(), equal(3.0, 3.0).ratio()), (false, 1.0));
    assert_eq!([equal(3.0, 4.0).ratio(), equal(4.0, 3.0).ratio()], [1.25, 1.25]);
    assert!(!Sides::exact(exact::of(3.0), exact::of(4.0)).exceeded());
}

#[test]
fn the_worst_part_is_a_violation_before_it_is_the_highest_ratio() {
    let worst = |parts: &[Sides]| Sides::worst(parts.to_vec()).lhs;
    let [far, near] = [Sides::new(10.0, 100.0), Sides::new(3.0, 4.0)];
    assert_eq!(worst(&[far.clone(), near.clone(), far]), 3.0);
    assert_eq!(worst(&[near, Sides::new(6.0, 8.0)]), 3.0, "a tie goes to the first");
    let forgiven = Sides::new(5.0, 1.0).cancelled_from(1e9);
    assert_eq!(worst(&[forgiven, Sides::new(2.0, 1.0)]), 2.0);
    assert!(Sides::worst([]).is_vacuous());
}

#[test]
fn a_bound_is_vacuous_from_its_ceiling_up() {
    let vacuous = [0.99, 1.0, 1.01].map(|rhs| Sides::new(0.5, rhs).ceiling(1.0).is_vacuous());
    assert_eq!(vacuous, [false, true, true]);
    assert!(Sides::new(0.5, f64::INFINITY).is_vacuous());
}

#[test]
fn an_overflow_that_would_accuse_is_an_error() {
    let fails = |lhs, rhs| Sides::new(lhs, rhs).checked(1.0).is_err();
    assert!(fails(f64::INFINITY, 1.0) && fails(1.0, f64::NEG_INFINITY) && fails(1.0, f64::NAN));
    assert!(!fails(f64::NEG_INFINITY, 1.0) && !fails(1.0, f64::INFINITY));
}

#[test]
fn tightening_scales_an_exact_right_side_exactly() {
    let tightened = |lhs| Sides::exact(exact::of(lhs), exact::of(3.0)).checked(0.25).unwrap();
    assert_eq!((tightened(0.75).rhs, tightened(0.75).exceeded()), (0.75, false));
    assert!(tightened(0.75f64.next_up()).exceeded());
}
