//! The ranges of parameters and of instances.

use std::sync::Arc;

use super::{Bare, drawn, ends, fit, sample};
use crate::bandit::Arms;
use crate::misspec::{Definition, Domain, GapAdjusted, Parameter, Realizable, Typed, narrowed};

#[test]
fn a_share_runs_from_the_strictest_end_to_the_loosest() {
    let plain = Parameter::new("p", 2.0, 7.0);
    let along = |parameter: Parameter| [0.0, 0.25, 1.0, 2.0].map(|share| parameter.at(share));
    assert_eq!(along(plain.clone()), [2.0, 3.25, 7.0, 7.0]);
    assert_eq!(along(plain.clone().reversed()), [7.0, 5.75, 2.0, 2.0]);
    assert_eq!(along(plain.whole()), [2.0, 3.0, 7.0, 7.0]);
}

#[test]
fn a_parameter_is_drawn_from_end_to_end_in_up_to_256_exact_steps() {
    let steps = [
        (Parameter::new("p", 96.0, 104.0), 1.0 / 32.0),
        (Parameter::new("p", -0.125, 0.25), 1.0 / 512.0),
        (Parameter::new("p", 3.0, 9.0).whole(), 1.0),
    ];
    for (parameter, step) in steps {
        let range = [parameter.low, parameter.high];
        let values = drawn(100, move |draw| parameter.draw(draw));
        assert_eq!(ends(values.iter().copied()), range);
        let on_grid = |step: f64| values.iter().all(|value| value % step == 0.0);
        assert!(on_grid(step) && !on_grid(2.0 * step), "{range:?}");
    }
    assert_eq!(drawn(1, |draw| Parameter::new("p", 0.1, 0.1).draw(draw)), [0.1]);
}

#[test]
fn a_bad_range_is_refused_with_its_cause() {
    let range = |low, high| Parameter::new("p", low, high);
    for good in [range(-1e30, 1e30), range(0.5, 0.5), range(1.0, 2.0).whole()] {
        assert!(good.check().is_ok(), "{good}");
    }
    for (bad, cause) in [
        (range(-2e30, 0.0), "p in [-2e30, 0.0]: its ends must lie within ±1e30"),
        (range(0.0, f64::NAN), "p in [0.0, NaN]: its ends must lie within ±1e30"),
        (range(2.0, 1.0), "p in [2.0, 1.0]: the lower end comes first"),
        (range(0.5, 0.5).whole(), "p = 0.5: it takes whole numbers only"),
        (range(0.5, 1.0).whole(), "p in [0.5, 1.0]: it takes whole numbers only"),
        (range(1.0, 1.5).whole(), "p in [1.0, 1.5]: it takes whole numbers only"),
    ] {
        assert_eq!(bad.check().unwrap_err().to_string(), cause);
    }
}

fn domain(means: [f64; 2], arms: [usize; 2], dimension: [usize; 2]) -> Domain {
    Domain::default()
        .with_means(means[0], means[1])
        .with_arms(arms[0], arms[1])
        .with_dimension(dimension[0], dimension[1])
}

#[test]
fn a_domain_admits_its_edges_and_each_of_its_bounds_can_refuse() {
    let admits = |domain: Domain| domain.admits(&Arms::new([[0.0; 3]; 2]).unwrap(), &[-1.0, 4.0]);
    assert!(admits(Domain::default()) && admits(domain([-1.0, 4.0], [2, 2], [3, 3])));
    assert!(!admits(domain([-1.0, 3.9], [2, 2], [3, 3])));
    assert!(!admits(domain([-1.0, 4.0], [3, 9], [3, 3])));
    assert!(!admits(domain([-1.0, 4.0], [2, 2], [1, 2])));
}

#[test]
fn two_domains_meet_in_the_tighter_of_each_bound() {
    let (a, b) = (domain([0.0, 5.0], [3, 9], [1, 9]), domain([1.0, 6.0], [2, 4], [2, 3]));
    assert_eq!([a.and(b), b.and(a)], [domain([1.0, 5.0], [3, 4], [2, 3]); 2]);
    assert_eq!([a.and(Domain::default()), Domain::default().and(a)], [a; 2]);
}

#[test]
fn the_sizes_to_search_slide_into_the_domain() {
    let within = |low, high| Domain::default().with_arms(low, high).arms(2..=6);
    assert_eq!([within(1, 99), within(10, 99)], [2..=6, 10..=14]);
    assert_eq!([within(10, 11), within(1, 1)], [10..=11, 1..=1]);
    assert_eq!(Domain::default().with_arms(9, 9).dimensions(1..=3), 1..=3);
    assert_eq!(Domain::default().with_dimension(5, 9).dimensions(1..=3), 5..=7);
}

#[test]
fn an_empty_or_enormous_domain_is_refused() {
    assert!(domain([-1e30, 1e30], [2000, 2000], [1, 9999]).check().is_ok());
    for (bad, cause) in [
        (domain([1.0, 1.0], [1, 1], [1, 1]), "the ends must rise"),
        (domain([-2e30, 1.0], [1, 1], [1, 1]), "within ±1e30"),
        (domain([0.0, 2e30], [1, 1], [1, 1]), "within ±1e30"),
        (domain([0.0, 1.0], [3, 2], [1, 1]), "no number of arms of 1 or more lies from 3 to 2"),
        (domain([0.0, 1.0], [1, 1], [0, 2]), "no dimension of 1 or more lies from 0 to 2"),
        (domain([0.0, 1.0], [1, 1], [101, 200]), "is 101, past the limit of 100"),
    ] {
        let refusal = bad.check().unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

const TYPED: &str = "name = 'near'\ncondition = 'abs(f - f0) <= e'\nlaws = ['monotone']\n\
                     [parameters]\ne = [1, 4]\n[domain]\narms = [3, 3]";

#[test]
fn a_narrowed_definition_differs_only_in_its_range() {
    let whole: Arc<dyn Definition> = Arc::new(Typed::parse(TYPED).unwrap());
    let part = narrowed(&whole, "e", 2.0, 3.0).unwrap();
    assert_eq!(part.parameters(), [Parameter::new("e", 2.0, 3.0)]);
    assert_eq!((part.id(), part.summary(), part.toml()), ("near", "abs(f - f0) <= e", Some(TYPED)));
    assert_eq!(part.domain(), Domain::default().with_arms(3, 3));
    for (e, met) in [(2.0, false), (3.0, true)] {
        let sample = sample(&[(0.0, 2.5)]);
        assert_eq!(
            (part.holds(&sample, &[e]), part.holds_exactly(&sample, &[e])),
            (met, Some(met))
        );
    }
    let [ours, theirs] =
        [part, whole].map(|it| drawn(1, move |draw| it.generate(draw, &[2.0]).ok()));
    assert_eq!(ours, theirs);
    let exact = narrowed(&(Arc::new(GapAdjusted) as _), "rho", 0.5, 0.75).unwrap();
    assert_eq!(fit(&*exact, &Arms::new([[1.0]]).unwrap(), &[1.0], &[]).tightest, Some(0.0));
}

#[test]
fn a_range_that_reaches_past_the_old_one_promises_no_law() {
    let whole: Arc<dyn Definition> = Arc::new(Typed::parse(TYPED).unwrap());
    let laws = |low, high| narrowed(&whole, "e", low, high).unwrap().laws().len();
    assert_eq!([laws(1.0, 4.0), laws(2.0, 3.0), laws(0.9, 4.0), laws(1.0, 4.1)], [1, 1, 0, 0]);
    assert!(narrowed(&whole, "e", 3.0, 2.0).is_err());
    let unknown = |it: Arc<dyn Definition>| narrowed(&it, "x", 0.0, 1.0).err().unwrap().to_string();
    assert_eq!(unknown(whole), "`near` has no parameter `x`: it has `e`");
    assert!(unknown(Arc::new(Realizable)).ends_with("it has none"));
}

#[test]
fn a_bare_definition_claims_nothing_that_it_was_not_told() {
    let bare = Bare(|_, _| true);
    assert_eq!((bare.summary(), bare.toml(), bare.laws()), ("", None, Vec::new()));
    assert_eq!(bare.holds_exactly(&sample(&[(0.0, 0.0)]), &[0.0]), None);
}
