//! Each generator against its checker.

use std::sync::Arc;

use banditcheck::misspec::{Definition, GapAdjusted, Realizable, Sample, Uniform, WeakGapAdjusted};
use banditcheck::search::Space;

fn samples(definition: &Arc<dyn Definition>, parameter: f64) -> Vec<Sample> {
    let definition = Arc::clone(definition);
    let space = Space::new(move |draw| definition.generate(draw, &[parameter]).unwrap());
    (0..200).map(|seed| space.sample(seed).value).collect()
}

#[test]
fn generated_samples_meet_the_condition_exactly_and_many_sit_on_its_edge() {
    let definitions: [Arc<dyn Definition>; 3] =
        [Arc::new(Uniform), Arc::new(GapAdjusted), Arc::new(WeakGapAdjusted)];
    for definition in &definitions {
        for parameter in [0.0, 1.0 / 256.0, 0.625, 255.0 / 256.0, 1.0, 3.0 + 1.0 / 256.0] {
            let mut on_edge = 0;
            for sample in samples(definition, parameter) {
                assert_eq!(definition.holds_exactly(&sample, &[parameter]), Some(true));
                assert!(definition.holds(&sample, &[parameter]), "{sample:?}");
                let tighter = [parameter * 0.99];
                let outside = !definition.holds(&sample, &tighter);
                assert!(!outside || definition.holds_exactly(&sample, &tighter) == Some(false));
                assert_eq!(
                    Realizable.holds_exactly(&sample, &[]),
                    Some(Realizable.holds(&sample, &[]))
                );
                on_edge += u32::from(outside);
            }
            assert!(parameter == 0.0 || on_edge > 60, "{} at {parameter}", definition.id());
        }
    }
}

#[test]
fn a_stored_sample_is_validated() {
    let text = r#"{"arms":[[1.0],[2.0]],"weights":[0.5],"means":[0.0,1.0]}"#;
    let sample: Sample = serde_json::from_str(text).unwrap();
    assert_eq!(sample.predictions(), [0.5, 1.0]);
    assert_eq!(serde_json::to_string(&sample).unwrap(), text);
    let error = serde_json::from_str::<Sample>(&text.replace("0.0,1.0", "0.0")).unwrap_err();
    assert!(error.to_string().contains("1 means for 2 arms"), "{error}");
}
