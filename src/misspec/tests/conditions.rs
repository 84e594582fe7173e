//! Each built-in condition at its edge, in floats and exactly.

use super::sample;
use crate::bandit::Arms;
use crate::misspec::{
    Definition, FeatureNoise, GapAdjusted, GapPlusUniform, Law, NonSparse, OrderPreserving,
    Parameter, Realizable, Sample, Sparse, Uniform, WeakGapAdjusted, builtin,
};

/// The verdict, on which both arithmetics must agree.
#[track_caller]
fn holds(definition: &dyn Definition, sample: &Sample, parameters: &[f64]) -> bool {
    let verdict = definition.holds(sample, parameters);
    assert_eq!(definition.holds_exactly(sample, parameters), Some(verdict), "{}", definition.id());
    verdict
}

#[test]
fn each_band_turns_exactly_at_the_parameter_worked_out_by_hand() {
    for miss in [-1.5, 1.5] {
        // The gaps are 0, 2 and 4. The last arm is missed, and in `raised` the whole model is 7 up.
        let plain = sample(&[(5.0, 5.0), (3.25, 3.0), (1.0 + miss, 1.0)]);
        let raised = sample(&[(12.0, 5.0), (10.25, 3.0), (8.0 + miss, 1.0)]);
        let edges: [(&dyn Definition, _, f64); 6] = [
            (&Uniform, &plain, 1.5),
            (&GapAdjusted, &plain, 0.375),
            (&WeakGapAdjusted, &raised, 0.375),
            (&GapPlusUniform, &plain, 1.0),
            (&FeatureNoise, &plain, 0.75),
            (&Sparse, &plain, 2.0),
        ];
        for (definition, sample, edge) in edges {
            let verdicts =
                [0.999_999, 1.0, 2.0].map(|by| holds(definition, sample, &[by * edge, 0.125]));
            assert_eq!(verdicts, [false, true, true], "{}, {miss}", definition.id());
        }
        assert!(!holds(&GapAdjusted, &raised, &[1e6]), "the best arm has no allowance");
        assert!(!holds(&FeatureNoise, &plain, &[-0.75]));
    }
}

#[test]
fn feature_noise_is_measured_against_the_length_of_weights_of_any_size() {
    for unit in [-600, 0, 600].map(|power| libm::ldexp(1.0, power)) {
        let arms = Arms::new([[1.0 / unit, 0.0]]).unwrap();
        let sample = Sample::new(arms, vec![3.0 * unit, 4.0 * unit], vec![13.0]).unwrap();
        let verdicts = [1.999, 2.0].map(|eta| holds(&FeatureNoise, &sample, &[eta / unit]));
        assert_eq!(verdicts, [false, true], "{unit}");
    }
}

#[test]
fn realizable_forgives_rounding_in_floats_alone() {
    let off_by = |miss: f64| sample(&[(3.0, 3.0), (-1000.0, -1000.0 + miss)]);
    assert!(holds(&Realizable, &off_by(0.0), &[]) && !holds(&Realizable, &off_by(1.1e-9), &[]));
    let rounded = off_by(0.9e-9);
    assert!(Realizable.holds(&rounded, &[]) && !Realizable.holds(&rounded.clone().strict(), &[]));
    assert_eq!(Realizable.holds_exactly(&rounded, &[]), Some(false));
}

#[test]
fn an_order_is_preserved_only_with_its_ties() {
    for (f, preserved) in [
        ([5.0, 90.0, 5.0, -4.0], true),
        ([5.0, 90.0, 6.0, -4.0], false),
        ([5.0, 5.0, 5.0, -4.0], false),
        ([5.0, 90.0, 5.0, 7.0], false),
    ] {
        let values: Vec<_> = f.into_iter().zip([1.0, 2.0, 1.0, 0.0]).collect();
        assert_eq!(holds(&OrderPreserving, &sample(&values), &[]), preserved, "{f:?}");
    }
}

#[test]
fn non_sparse_lets_a_share_beta_of_the_draws_fall_short() {
    // The six ordered pairs miss by 1/4, 1/2, 3/4, 1, 2 and 3.
    let sample = sample(&[(2.0, 1.0), (4.0, 2.5), (8.0, 7.0)]);
    for (beta, l) in [(0.0, 0.25), (0.16, 0.25), (0.17, 0.5), (0.5, 1.0), (0.9, 3.0)] {
        let verdicts = [l, l + 1e-6].map(|l| holds(&NonSparse, &sample, &[l, beta]));
        assert_eq!(verdicts, [true, false], "{beta}");
    }
}

#[test]
fn non_sparse_has_no_exact_verdict_without_draws_or_past_2000_of_them() {
    let verdict = |count: u32| {
        let values: Vec<_> = (0..count).map(|arm| (f64::from(arm == 0), 1.0)).collect();
        NonSparse.holds_exactly(&sample(&values), &[0.5, 0.0])
    };
    assert_eq!([1, 44, 45].map(verdict), [None, Some(true), None]);
    assert!(!NonSparse.holds(&sample(&[(1.0, 2.0)]), &[0.0, 1.0]));
}

#[test]
fn a_sample_is_refused_if_its_parts_disagree_or_cannot_be_subtracted() {
    for (weights, means, cause) in [
        (vec![1.0], vec![0.0], "there are 1 weights for 2 features"),
        (vec![1.0, f64::NAN], vec![0.0], "one of the weights is NaN"),
        (vec![1.0, 1.0], vec![f64::INFINITY], "one of the means is inf"),
        (vec![1.0, 1.0], vec![-1e308], "too large to subtract"),
        (vec![1e307, -1e307], vec![0.0], "too large to subtract"),
    ] {
        let refusal = Sample::new(Arms::new([[4.0, 4.0]]).unwrap(), weights, means).unwrap_err();
        assert!(refusal.to_string().ends_with(cause), "{refusal}");
    }
}

#[test]
fn rounding_is_judged_against_the_terms_that_cancel_in_a_prediction() {
    let sample = Sample::new(Arms::new([[3.0, 2.0]]).unwrap(), vec![2e3, -3e3], vec![0.5]).unwrap();
    assert_eq!((sample.best_prediction(), sample.best_mean(), sample.size()), (0.0, 0.5, 12e3));
    assert!(sample.at_most(11e-9, 0.0) && !sample.at_most(13e-9, 0.0));
}

#[test]
fn the_manual_lists_each_definition_with_its_parameters() {
    let manual = include_str!("../../../docs/definitions.md");
    for definition in builtin() {
        let start = format!("| `{}` |", definition.id());
        let row = manual.lines().find(|line| line.starts_with(&start)).expect(&start);
        let named = |it: &Parameter| row.contains(&format!("`{}`", it.name));
        assert!(definition.parameters().iter().all(named), "{row}");
        assert!(["f0", "mean"].iter().any(|truth| definition.summary().contains(truth)), "{start}");
    }
}

#[test]
fn a_definition_promises_to_be_monotone_just_if_it_has_a_parameter() {
    for definition in builtin() {
        let (laws, id) = (definition.laws(), definition.id());
        assert_eq!(laws.contains(&Law::Monotone), !definition.parameters().is_empty(), "{id}");
        assert!(!laws.is_empty() && definition.toml().is_none(), "{id}");
    }
}

#[test]
fn a_law_has_the_same_name_in_files_and_in_results() {
    for law in Law::ALL {
        assert_eq!(serde_json::to_value(law).unwrap(), law.id());
    }
}
