//! The law suite, implications and generated instances.

use std::path::Path;
use std::sync::Arc;

use banditcheck::bandit::Noise;
use banditcheck::check::{Effort, Settings, Status, Verdict};
use banditcheck::laws::{Counterexample, LawReport, check_laws, compare, generate};
use banditcheck::misspec::{self, Definition, Domain, GapAdjusted, Law, Sample, WeakGapAdjusted};

use crate::typed::typed;

fn report(definition: Arc<dyn Definition>) -> LawReport {
    check_laws(&definition, &Settings::new(0, Effort::Quick)).unwrap()
}

fn refuted(report: &LawReport) -> Vec<&'static str> {
    let broken = report.laws.iter().filter(|law| law.verdict == Verdict::Refuted);
    broken.map(|law| law.id.id()).collect()
}

fn maximizers(condition: &str, rest: &str) -> Verdict {
    report(Arc::new(typed(condition, rest).unwrap())).laws[1].verdict
}

#[test]
fn each_built_in_definition_keeps_its_promises_and_breaks_the_other_laws() {
    for definition in misspec::builtin() {
        let found = report(definition.clone());
        assert_eq!(found.status(), Status::AsExpected, "{found:#?}");
        match definition.id() {
            "realizable" => assert!(refuted(&found).is_empty()),
            "gap-adjusted" => assert_eq!(refuted(&found), ["ranking"]),
            "weak-gap-adjusted" => {
                assert_eq!(refuted(&found), ["max-value", "ranking", "added-arm"])
            }
            "uniform" => {
                assert_eq!(found.laws[1].id, Law::Maximizers);
                let case = &found.laws[1].witness.as_ref().unwrap().witness.case;
                assert_eq!(case["arms"].as_array().unwrap().len(), 2);
            }
            id => assert!(refuted(&found).contains(&"max-value"), "{id}"),
        }
    }
}

#[test]
fn typed_gap_adjusted_keeps_the_maximizers_until_rho_may_pass_one() {
    let condition = "abs(f - f0) <= rho * (f0_star - f0)";
    let found = report(Arc::new(typed(condition, "rho = [0, 0.5]").unwrap()));
    assert_eq!(refuted(&found), ["ranking"]);
    let [least, most] = found.self_bounding.unwrap();
    assert!((least - 0.5).abs() < 0.01 && (most - 1.5).abs() < 0.01, "{least} {most}");
    assert!(found.satisfied == 1.0 && found.near_boundary > 0.5, "{}", found.near_boundary);
    assert_eq!(maximizers(condition, "rho = [0, 1.5]"), Verdict::Refuted);
}

#[test]
fn the_squared_gap_keeps_the_maximizers_only_on_a_short_range() {
    let within = |top| format!("rho = [0.0, 0.9]\n[domain]\nmeans = [0, {top}]");
    let condition = "abs(f - f0) <= rho * (f0_star - f0)^2";
    assert_eq!(maximizers(condition, &within(1)), Verdict::NoCounterexample);
    assert_eq!(maximizers(condition, &within(10)), Verdict::Refuted);
}

#[test]
fn a_definition_that_nothing_meets_is_vacuous_and_one_that_demands_a_deviation_is_not() {
    assert_eq!(maximizers("abs(f - f0) < 0", ""), Verdict::Vacuous);
    assert_eq!(maximizers("abs(f - f0) >= 1", ""), Verdict::Refuted);
}

#[test]
fn a_broken_promise_is_unexpected() {
    let text = "name = 'a'\ncondition = 'abs(f - f0) <= 1 - e'\nlaws = ['monotone']\n\
                [parameters]\ne = [0, 1]";
    assert_eq!(report(Arc::new(misspec::Typed::parse(text).unwrap())).status(), Status::Unexpected);
}

#[test]
fn gap_adjusted_implies_weak_with_the_same_rho_and_not_conversely() {
    let pair: [Arc<dyn Definition>; 2] = [Arc::new(GapAdjusted), Arc::new(WeakGapAdjusted)];
    let found = compare(&pair[0], &pair[1], &Settings::new(0, Effort::Quick)).unwrap();
    let [forth, back] = &found.implications;
    assert_eq!([forth.verdict, back.verdict], [Verdict::NoCounterexample, Verdict::Refuted]);
    assert_eq!(forth.needs.len(), 4);
    assert!(forth.needs.iter().all(|[ours, theirs]| (ours - theirs).abs() < 1e-4), "{forth:?}");
    assert!(found.counterexamples()[0].replay(&pair, None, 0).unwrap().violated);
}

#[test]
fn stored_witnesses_still_replay() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/definitions/stored");
    for name in ["squared-gap.ranking", "weak-gap-adjusted.implies.gap-adjusted", "theorem-8"] {
        let saved = Counterexample::load(&folder.join(format!("{name}.json"))).unwrap().unwrap();
        let policy = banditcheck::policy::linucb();
        assert!(saved.replay(&misspec::builtin(), Some(&policy), 0).unwrap().violated, "{name}");
    }
}

#[test]
fn generated_instances_have_the_size_asked_for_and_meet_their_definition() {
    for definition in misspec::builtin() {
        let within = Domain::default().with_arms(8, 8).with_dimension(2, 2);
        let made = generate(&definition, within, Noise::Gaussian { sd: 0.1 }, 0).unwrap();
        let (arms, means) = (made.instance.arms().clone(), made.instance.means().to_vec());
        assert_eq!((arms.count(), arms.dimension()), (8, 2));
        let sample = Sample::new(arms, made.weights, means).unwrap();
        let loosest: Vec<_> = definition.parameters().iter().map(|range| range.loosest()).collect();
        assert_eq!(definition.holds_exactly(&sample, &loosest), Some(true), "{}", definition.id());
    }
}
