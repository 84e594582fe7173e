//! Propositions 2 and 3 of Liu, Yin and Wang, twice more: by proptest on the crate's generators,
//! and by quickcheck in exact rationals with no code from the crate at all.

mod by_proptest {
    use banditcheck::misspec::{Definition, GapAdjusted, Sample, WeakGapAdjusted};
    use banditcheck::search::Space;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, TestError, TestRunner};

    /// The generators work on a grid where these sums and products are exact.
    fn counterexample(
        definition: &'static dyn Definition,
        largest_rho: f64,
        law: impl Fn(&Sample, f64) -> bool,
    ) -> Option<(Sample, f64)> {
        let cases = Space::new(move |draw| {
            let rho = draw.dyadic("rho", 0.0, largest_rho, 8);
            (definition.generate(draw, &[rho]).unwrap(), rho)
        });
        let config = Config { cases: 2000, failure_persistence: None, ..Config::default() };
        let mut runner = TestRunner::new_with_rng(config, TestRunner::deterministic().new_rng());
        let outcome = runner.run(&cases, |(sample, rho)| {
            prop_assert!(law(&sample, rho));
            Ok(())
        });
        outcome.err().map(|error| match error {
            TestError::Fail(_, case) => case,
            TestError::Abort(why) => panic!("{why}"),
        })
    }

    fn gaps(sample: &Sample) -> impl Iterator<Item = (f64, f64)> {
        sample.values().map(|(f, f0)| (sample.best_prediction() - f, sample.best_mean() - f0))
    }

    fn same_maximizers(sample: &Sample, _: f64) -> bool {
        gaps(sample).all(|(g, g0)| (g == 0.0) == (g0 == 0.0))
    }

    fn same_maximum(sample: &Sample, _: f64) -> bool {
        sample.best_prediction() == sample.best_mean()
    }

    fn self_bounding(sample: &Sample, rho: f64) -> bool {
        gaps(sample).all(|(g, g0)| (1.0 - rho) * g0 <= g && g <= (1.0 + rho) * g0)
    }

    #[test]
    fn both_definitions_keep_the_maximizers_and_are_self_bounding() {
        for definition in [&GapAdjusted as &dyn Definition, &WeakGapAdjusted] {
            assert_eq!(counterexample(definition, 0.999, same_maximizers), None);
            assert_eq!(counterexample(definition, 0.999, self_bounding), None);
        }
    }

    #[test]
    fn only_the_strong_definition_keeps_the_maximum() {
        assert_eq!(counterexample(&GapAdjusted, 0.999, same_maximum), None);
        assert!(counterexample(&WeakGapAdjusted, 0.999, same_maximum).is_some());
    }

    #[test]
    fn past_one_the_maximizers_are_lost_and_the_case_shrinks_to_two_arms() {
        let (sample, rho) = counterexample(&GapAdjusted, 4.0, same_maximizers).unwrap();
        assert!(rho >= 1.0 && sample.arms().count() == 2, "{sample:?} at {rho}");
    }
}

mod by_quickcheck {
    use num_rational::Ratio;
    use num_traits::{Signed, Zero};
    use quickcheck::{Gen, QuickCheck, TestResult, Testable};

    type Q = Ratio<i64>;
    /// For each arm, the digits of its true mean and of its model value.
    type Digits = Vec<(u8, u8)>;

    /// Any values on a coarse grid of thirds. Nothing is built to fit, so the definition filters.
    struct Case {
        rho: Q,
        truth: Vec<Q>,
        model: Vec<Q>,
    }

    impl Case {
        fn new(digits: &Digits, rho: Q) -> Self {
            let truth: Vec<_> =
                digits.iter().map(|arm| Q::new(i64::from(arm.0 % 7) - 3, 1)).collect();
            let model =
                digits.iter().zip(&truth).map(|(arm, f0)| f0 + Q::new(i64::from(arm.1 % 7) - 3, 3));
            Self { rho, model: model.collect(), truth }
        }

        fn maxima(&self) -> (Q, Q) {
            (*self.model.iter().max().unwrap(), *self.truth.iter().max().unwrap())
        }

        fn gaps(&self) -> impl Iterator<Item = (Q, Q)> {
            let (model_max, true_max) = self.maxima();
            self.model.iter().zip(&self.truth).map(move |(f, f0)| (model_max - f, true_max - f0))
        }

        fn meets(&self, weak: bool) -> bool {
            let (model_max, true_max) = self.maxima();
            let shift = if weak { true_max - model_max } else { Q::zero() };
            let within = |(f, f0): (&Q, &Q)| (f + shift - f0).abs() <= self.rho * (true_max - f0);
            self.model.iter().zip(&self.truth).all(within)
        }
    }

    /// Tests the conclusions for ρ up to `SEVENTHS`/7.
    fn property<const WEAK: bool, const SEVENTHS: u8>(digits: Digits, rho: u8) -> TestResult {
        let case = Case::new(&digits, Q::new(i64::from(rho % (SEVENTHS + 1)), 7));
        if digits.len() < 2 || !case.meets(WEAK) {
            return TestResult::discard();
        }
        let (one, (model_max, true_max)) = (Q::from(1), case.maxima());
        let each_arm = |(g, g0): (Q, Q)| {
            g.is_zero() == g0.is_zero() && (one - case.rho) * g0 <= g && g <= (one + case.rho) * g0
        };
        TestResult::from_bool((WEAK || model_max == true_max) && case.gaps().all(each_arm))
    }

    fn passes(property: impl Testable) -> Option<u64> {
        let mut runner =
            QuickCheck::new().rng(Gen::from_size_and_seed(6, 0)).tests(2000).max_tests(1_000_000);
        runner.quicktest(property).ok()
    }

    #[test]
    fn the_propositions_hold_below_one() {
        assert_eq!(passes(property::<false, 6> as fn(Digits, u8) -> TestResult), Some(2000));
        assert_eq!(passes(property::<true, 6> as fn(Digits, u8) -> TestResult), Some(2000));
    }

    #[test]
    fn they_fail_at_one() {
        assert_eq!(passes(property::<false, 7> as fn(Digits, u8) -> TestResult), None);
        assert_eq!(passes(property::<true, 7> as fn(Digits, u8) -> TestResult), None);
    }
}
