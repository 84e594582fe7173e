//! The built-in generators: what they guarantee, and the cases that they must be able to reach.

use std::collections::BTreeSet;

use super::{drawn, ends};
use crate::misspec::grid::{self, Wanted};
use crate::misspec::{
    Definition, GapAdjusted, GapPlusUniform, NonSparse, OrderPreserving, Sample, Sparse, Uniform,
    WeakGapAdjusted,
};
use crate::search::Draw;

fn samples(definition: impl Definition + 'static, parameters: &'static [f64]) -> Vec<Sample> {
    drawn(150, move |draw| definition.generate(draw, parameters).ok())
        .into_iter()
        .flatten()
        .collect()
}

#[test]
fn scales_span_their_reach_and_half_of_all_places_lie_on_an_edge() {
    assert_eq!(ends(drawn(100, |draw| draw.power_of_two("", -3, 3))), [0.125, 8.0]);
    let places = drawn(1000, grid::place_in_band);
    for edge in [-1.0, 1.0] {
        assert!((200..400).contains(&places.iter().filter(|&&place| place == edge).count()));
    }
}

/// Samples with their values divided by the unit, and their features by the length. A choice is
/// the same however often it is asked for by name.
fn in_their_own_units(generate: fn(&mut Draw<'_>) -> Sample) -> Vec<Sample> {
    drawn(400, move |draw| {
        let sample = generate(draw);
        let [unit, length] = [("unit", 10), ("length", 6)]
            .map(|(name, reach)| draw.power_of_two(name, -reach, reach));
        let scaled = |values: &[f64], by: f64| values.iter().map(|it| it * by).collect::<Vec<_>>();
        let arms = crate::bandit::Arms::new(sample.arms().iter().map(|x| scaled(x, 1.0 / length)));
        let weights = scaled(sample.weights(), length / unit);
        Sample::new(arms.unwrap(), weights, scaled(sample.means(), 1.0 / unit)).unwrap()
    })
}

#[test]
fn a_free_model_has_features_and_weights_of_both_signs_in_its_own_units() {
    let samples = in_their_own_units(|draw| grid::from_model(draw, |_, f| -f).unwrap());
    assert_eq!(ends(samples.iter().flat_map(|it| it.weights().to_vec())), [-2.0, 2.0]);
    assert_eq!(
        ends(samples.iter().flat_map(|it| it.arms().iter().flatten().copied())),
        [-2.0, 2.0]
    );
    assert!(samples.iter().flat_map(Sample::values).all(|(f, f0)| f0 == -f));
    let zeros = samples.iter().flat_map(Sample::means).filter(|&&mean| mean == 0.0);
    assert!(zeros.copied().all(f64::is_sign_positive), "a witness would print −0");
}

#[test]
fn a_model_from_gaps_gives_exactly_the_wanted_values_with_ties_and_near_ties() {
    let samples = in_their_own_units(|draw| {
        let wanted = |_: &mut Draw<'_>, gap: f64, best: f64| Wanted {
            mean: best - gap,
            prediction: 3.0 * gap,
        };
        grid::from_gaps(draw, wanted).unwrap()
    });
    assert!(samples.iter().all(|it| it.values().all(|(f, f0)| f == 3.0 * (it.best_mean() - f0))));
    assert_eq!(ends(samples.iter().map(Sample::best_mean)), [-2.0, 2.0]);
    let gaps = |sample: &Sample| sample.predictions().iter().map(|f| f / 3.0).collect::<Vec<_>>();
    let [nearest, furthest] = ends(samples.iter().flat_map(gaps).filter(|&gap| gap > 0.0));
    assert!((1.0 / 32768.0..1e-4).contains(&nearest) && furthest == 2.0, "{nearest}, {furthest}");

    let best_arms = |it: &Sample| (0..gaps(it).len()).filter(|&arm| gaps(it)[arm] == 0.0).collect();
    let best_arms: BTreeSet<Vec<_>> = samples.iter().map(best_arms).collect();
    assert!((0..6).all(|arm| best_arms.contains(&vec![arm])) && best_arms.contains(&vec![0, 1]));

    let wide = || samples.iter().filter(|it| it.weights().len() > 1);
    assert_eq!(ends(wide().map(|it| it.weights()[0])), [-2.0, 2.0]);
    assert_eq!(ends(wide().map(|it| it.arms().get(0)[0])), [-2.0, 2.0]);
    assert_eq!(ends(samples.iter().map(|it| *it.weights().last().unwrap())), [-1.0, 1.0]);
    let sizes: BTreeSet<_> = samples.iter().map(|it| it.weights().len()).collect();
    assert_eq!(sizes, BTreeSet::from([1, 2, 3]));
}

#[test]
fn each_band_is_filled_from_edge_to_edge_and_in_between() {
    type Place = fn(&Sample, f64, f64) -> f64;
    let bands: [(_, Place); 4] = [
        (samples(Uniform, &[0.375]), |_, miss, _| miss / 0.375),
        (samples(GapAdjusted, &[0.375]), |_, miss, gap| miss / (0.375 * gap)),
        (samples(GapPlusUniform, &[0.25, 0.375]), |_, miss, gap| miss / (0.25 + 0.375 * gap)),
        (samples(WeakGapAdjusted, &[0.375]), |it, miss, gap| {
            (miss - it.best_prediction() + it.best_mean()) / (0.375 * gap)
        }),
    ];
    for (samples, place) in bands {
        let places = |it: &Sample| -> Vec<f64> {
            it.values().map(|(f, f0)| place(it, f - f0, it.best_mean() - f0)).collect()
        };
        let places: Vec<_> = samples.iter().flat_map(places).collect();
        assert_eq!(ends(places.iter().copied()), [-1.0, 1.0]);
        assert!(places.contains(&0.5) && places.contains(&-0.5));
    }
}

#[test]
fn a_weakly_adjusted_model_is_offset_either_way_by_up_to_128_or_not_at_all() {
    let offset = |it: &Sample| it.best_mean() - it.best_prediction();
    let offsets: Vec<_> = samples(WeakGapAdjusted, &[0.5]).iter().map(offset).collect();
    let [least, most] = ends(offsets.iter().copied());
    assert!((-128.0..-16.0).contains(&least) && (16.0..=128.0).contains(&most));
    assert!(offsets.contains(&0.0) && offsets.iter().any(|offset| (0.001..0.1).contains(offset)));
}

#[test]
fn sparse_samples_use_up_their_wrong_arms_with_deviations_of_any_size() {
    let wrong = |it: &Sample| it.values().filter(|(f, f0)| f != f0).count() as f64;
    assert_eq!(ends(samples(Sparse, &[0.0]).iter().map(wrong)), [0.0, 0.0]);
    let samples = samples(Sparse, &[2.0]);
    assert_eq!(ends(samples.iter().map(wrong))[1], 2.0);
    let [least, most] = ends(samples.iter().flat_map(Sample::values).map(|(f, f0)| f0 - f));
    assert_eq!([least, most], [-1024.0, 1024.0]);
    assert!(samples.iter().flat_map(Sample::values).any(|(f, f0)| f < f0 && f0 < f + 0.01));
}

#[test]
fn ordered_samples_keep_their_order_with_steps_from_tiny_to_large() {
    let samples = samples(OrderPreserving, &[]);
    assert!(samples.iter().all(|it| OrderPreserving.holds_exactly(it, &[]) == Some(true)));
    assert_eq!(ends(samples.iter().map(Sample::best_mean)), [-2.0, 2.0]);
    let pairs = samples.iter().filter(|it| it.means().len() == 2);
    let steps = pairs.map(|it| (it.means()[0] - it.means()[1]).abs());
    let [least, most] = ends(steps.filter(|&step| step > 0.0));
    assert!(least < 1e-4 && (0.25..=4.0).contains(&most), "{least}, {most}");
}

#[test]
fn non_sparse_samples_reach_l_and_many_only_just() {
    let samples = samples(NonSparse, &[0.375, 0.1]);
    let reaching = |l: f64| samples.iter().filter(|it| NonSparse.holds(it, &[l, 0.1])).count();
    assert!(samples.len() > 75 && reaching(0.375) == samples.len(), "{}", samples.len());
    assert!(reaching(0.38) < samples.len() * 2 / 3 && reaching(5.9) > 0 && reaching(6.5) == 0);
    let [least, most] = ends(samples.iter().flat_map(Sample::values).map(|(f, f0)| f0 - f));
    assert!(least < 0.0 && most > 0.0);
}
