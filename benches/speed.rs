//! The time of a kernel round, of whole runs, and of a search. `cargo bench` reports each in
//! rounds a second; set `BANDITCHECK_SIMD` to compare instruction sets.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use std::f64::consts::TAU;
use std::time::Duration;

use banditcheck::bandit::{Arms, Episode, Instance, Noise, Params};
use banditcheck::numeric::{Key, Stream};
use banditcheck::policy::{self, PolicySpec};
use banditcheck::search::Space;
use banditcheck::sim::Game;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const HORIZON: u64 = 100_000;

fn linear(arms: impl IntoIterator<Item = Vec<f64>>, theta: &[f64], sd: f64) -> Instance {
    let arms = Arms::new(arms).unwrap();
    let means = arms.predict(theta);
    Instance::new(arms, means, Noise::Gaussian { sd }).unwrap()
}

/// 1000 arms in the unit cube of 20 dimensions, as in Ghosh §7.1.
fn cube() -> Instance {
    let mut stream = Key::new(0).stream();
    let mut draw = |scale: f64| (0..20).map(|_| scale * stream.unit()).collect::<Vec<_>>();
    let theta = draw(0.05);
    linear((0..1000).map(|_| draw(1.0)), &theta, 0.1)
}

/// 1000 unit arms with small gaps, so that many stay in contention.
fn sphere() -> Instance {
    let direction = |stream: &mut Stream, length: f64| {
        let x: Vec<_> = (0..20).map(|_| stream.normal()).collect();
        let norm = x.iter().map(|x| x * x).sum::<f64>().sqrt();
        x.iter().map(|x| x * length / norm).collect::<Vec<_>>()
    };
    let mut stream = Key::new(0).stream();
    let theta = direction(&mut stream, 0.1);
    linear((0..1000).map(|_| direction(&mut stream, 1.0)), &theta, 0.1)
}

/// The instance of the √T claims.
fn circle() -> Instance {
    let point = |angle: f64| vec![libm::cos(angle), libm::sin(angle)];
    linear((0..256).map(|arm| point(TAU * f64::from(arm) / 256.0)), &point(1.0), 0.1)
}

fn tiny() -> Instance {
    linear([vec![0.0, -1.0], vec![0.8, 0.0], vec![0.6, 0.6]], &[0.75, 0.3], 0.1)
}

fn settings() -> Params {
    Params::new().with("lambda", 1e-3).with("noise", 0.1).with("delta", 1e-3)
}

/// One choice and one reward, without the simulator. Rewards go to the arms in turn, so that no
/// round can lean on the one before.
fn kernel(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("kernel");
    group.throughput(Throughput::Elements(1));
    for (name, instance, turn) in [("tiny", tiny(), 3), ("sixteen arms", cube(), 16)] {
        let arms = Arms::new(instance.arms().iter().take(turn)).unwrap();
        let (mut policy, mut arm) = (policy::oful().make(), 0);
        policy.start(&Episode::new(&arms, HORIZON, 0, &settings())).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                arm = (arm + 1) % turn;
                policy.observe(arm, instance.means()[arm]).unwrap();
                policy.choose().unwrap()
            });
        });
    }
}

fn run(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("run");
    group.throughput(Throughput::Elements(HORIZON));
    let works: [(&str, PolicySpec, Instance); 6] = [
        ("cube", policy::oful(), cube()),
        ("sphere", policy::oful(), sphere()),
        ("circle", policy::linucb(), circle()),
        ("tiny", policy::linucb(), tiny()),
        ("cube", policy::ucb1(), cube()),
        ("cube", policy::moss(), cube()),
    ];
    for (name, spec, instance) in works {
        let (params, mut policy) = (settings(), spec.make());
        let game = Game::new(&instance, &params, HORIZON);
        group.bench_function(format!("{} on {name}", spec.id()), |bencher| {
            bencher.iter(|| game.play(policy.as_mut(), Key::new(0)).unwrap().regret);
        });
    }
}

/// A climb towards high regret over tiny instances, as the search for counterexamples makes.
fn search(criterion: &mut Criterion) {
    const STEPS: usize = 199;
    const ROUNDS: u64 = 1000;
    let space = Space::new(|draw| {
        let dimension = draw.real("dimension", 1.0, 4.0).round() as usize;
        let vector = |draw: &mut banditcheck::search::Draw<'_>| {
            ["a", "b", "c", "d"][..dimension]
                .iter()
                .map(|name| draw.real(name, -1.0, 1.0))
                .collect::<Vec<_>>()
        };
        let (arms, theta) = (draw.list("arms", 2..=8, vector), vector(draw));
        linear(arms, &theta, libm::exp10(draw.real("noise", -6.0, 0.0)))
    });
    let regret = |instance: &Instance| {
        let params = policy::linucb().settle(&Params::new(), instance)?;
        let outcome = Game::new(instance, &params, ROUNDS)
            .play(policy::linucb().make().as_mut(), Key::new(0))?;
        Ok(Some(outcome.regret))
    };
    let mut group = criterion.benchmark_group("search");
    group.throughput(Throughput::Elements((STEPS as u64 + 1) * ROUNDS));
    group.bench_function("climb", |bencher| {
        bencher.iter(|| space.climb(space.sample(0), STEPS, 0, regret).unwrap().1);
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = kernel, run, search
}
criterion_main!(benches);
