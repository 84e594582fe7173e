//! The reference policies written a second time, from their formulas, with one change planted.

use banditcheck::Result;
use banditcheck::bandit::{Episode, Params, Policy};
use banditcheck::catalog::Catalog;
use banditcheck::numeric::{Key, Stream};
use banditcheck::policy::PolicySpec;
use nalgebra::{DMatrix, DVector};

use crate::change::Change::{self, *};

pub fn reference(id: &str) -> PolicySpec {
    Catalog::builtin().policy(id).unwrap().clone()
}

/// The policy `like`, changed. Without `scores` it shows its choices alone.
pub fn mutant(like: &'static str, change: Change, scores: bool) -> PolicySpec {
    PolicySpec::new(&format!("{like} with {change:?}"), "", move || Mutant {
        like,
        change,
        shows_scores: scores,
        arms: Vec::new(),
        params: Params::new(),
        models: Vec::new(),
        tallies: Vec::new(),
        scores: Vec::new(),
        normals: Vec::new(),
        stream: Key::new(0).stream(),
    })
}

#[derive(Clone)]
struct Model {
    gram: DMatrix<f64>,
    inverse: DMatrix<f64>,
    moment: DVector<f64>,
    count: usize,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: f64,
    sum: f64,
    /// The number of all rewards when this arm had its last.
    clock: f64,
}

struct Mutant {
    like: &'static str,
    change: Change,
    shows_scores: bool,
    arms: Vec<DVector<f64>>,
    params: Params,
    models: Vec<Model>,
    tallies: Vec<Tally>,
    scores: Vec<f64>,
    /// One draw for each model.
    normals: Vec<DVector<f64>>,
    stream: Stream,
}

impl Mutant {
    fn is(&self, change: Change) -> bool {
        self.change == change
    }

    fn number(&self, key: &str) -> f64 {
        self.params.number(key).unwrap()
    }

    fn total(&self) -> f64 {
        self.tallies.iter().map(|tally| tally.count).sum()
    }

    fn draw(&mut self) {
        let (change, stream) = (self.change, &mut self.stream);
        let mut normal = |_, _| match change {
            // Box and Muller's.
            OtherGenerator => {
                let radius = (-2.0 * libm::log(1.0 - stream.unit())).sqrt();
                radius * libm::cos(std::f64::consts::TAU * stream.unit())
            }
            _ => stream.normal(),
        };
        let draw = |model: &Model| DVector::from_fn(model.moment.len(), &mut normal);
        self.normals = self.models.iter().map(draw).collect();
    }

    fn index(&self, arm: usize) -> f64 {
        let (Tally { count, sum, clock }, total) = (self.tallies[arm], self.total());
        let mean = match self.change {
            SumOverSquare => sum / (count * count),
            MeanTwice => 2.0 * sum / count,
            _ => sum / count,
        };
        let square = match self.change {
            CountSwapped => libm::log(count) / total,
            ClockOffByOne => libm::log(total + 1.0) / count,
            StaleIndex => libm::log(clock) / count,
            _ => libm::log(total) / count,
        };
        match self.change {
            // With no rule for unpulled arms, round one takes log 0, and their indices stay NaN.
            LogOfZero => mean + self.number("scale") * (2.0 * square).sqrt(),
            WrongPrior if count == 0.0 => 1.0,
            _ if count == 0.0 => f64::INFINITY,
            _ => mean + self.number("scale") * (2.0 * square).sqrt(),
        }
    }

    fn radius(&self, model: &Model) -> f64 {
        if self.is(AlphaAsVariance) {
            return self.number("alpha").sqrt();
        }
        if self.like != "oful" {
            return self.number("alpha");
        }
        let (lambda, delta) = (self.number("lambda"), self.number("delta"));
        let delta = if self.is(HalfDelta) { delta / 2.0 } else { delta };
        let volume = (&model.gram / lambda).determinant().sqrt();
        self.number("noise") * (2.0 * libm::log(volume / delta)).sqrt()
            + lambda.sqrt() * self.number("norm")
    }

    /// The model and the input of an arm.
    fn input(&self, context: &[f64], arm: usize) -> (usize, DVector<f64>) {
        let x = if context.is_empty() { self.arms[arm].clone() } else { context.to_vec().into() };
        (arm % self.models.len(), x)
    }

    fn score(&mut self, context: &[f64], arm: usize) -> f64 {
        if self.like == "ucb1" {
            return self.index(arm);
        }
        if self.is(DrawPerArm) {
            self.draw();
        }
        let (at, mut x) = self.input(context, arm);
        if self.is(FirstCoordinateOnly) {
            x.iter_mut().skip(1).for_each(|x| *x = 0.0);
        }
        let (model, lambda) = (&self.models[at], self.number("lambda"));
        let solved = &model.inverse * &x;
        let mean = solved.dot(&model.moment) * if self.is(MeanTwice) { 2.0 } else { 1.0 };
        let square = solved.dot(&x);
        let spread = match self.change {
            FrozenSampling => self.normals[at].dot(&x) / lambda.sqrt(),
            TransposedFactor => {
                model.inverse.clone().cholesky().unwrap().l().tr_mul(&self.normals[at]).dot(&x)
            }
            _ if self.like.starts_with("lints") => {
                (model.inverse.clone().cholesky().unwrap().l() * &self.normals[at]).dot(&x)
            }
            NoRoot => square,
            RootTwice => square.sqrt().sqrt(),
            NoBonus => 0.0,
            // Right but for features that are all zero.
            NanWins => square / square.sqrt(),
            WrongPrior if model.count == 0 => (lambda * x.dot(&x)).sqrt(),
            _ => square.sqrt(),
        };
        mean + self.radius(model) * spread
    }

    /// Adds `x xᵀ` to a model's matrix.
    fn widen(&mut self, at: usize, x: &DVector<f64>) {
        if self.like == "ucb1" {
            return;
        }
        let model = &mut self.models[at];
        model.gram.ger(1.0, x, x, 1.0);
        let solved = &model.inverse * x;
        let step = -1.0 / (1.0 + solved.dot(x));
        match self.change {
            CovarianceNeverUpdated => {}
            RankOneInverse => model.inverse.ger(step, &solved, &solved, 1.0),
            // Each step is off by less than single precision could hold.
            InverseDrifts => model.inverse.ger(step, &solved, &solved, 1.0 + 1e-8),
            _ => model.inverse = model.gram.clone().lu().try_inverse().unwrap(),
        }
    }

    fn learn(&mut self, context: &[f64], arm: usize, reward: f64) -> (usize, DVector<f64>) {
        let reward = if self.is(ClipsRewards) { reward.clamp(0.0, 1.0) } else { reward };
        let Tally { count, sum, .. } = self.tallies[arm];
        self.tallies[arm] =
            Tally { count: count + 1.0, sum: sum + reward, clock: self.total() + 1.0 };
        let (at, x) = self.input(context, arm);
        self.models[at].moment.axpy(reward, &x, 1.0);
        self.models[at].count += 1;
        if self.is(DrawsWhenItLearns) {
            self.draw();
        }
        (at, x)
    }
}

impl Policy for Mutant {
    fn start(&mut self, episode: &Episode<'_>) -> Result<()> {
        self.arms = episode.arms.iter().map(DVector::from_column_slice).collect();
        self.params = episode.params.clone();
        if !self.is(RemembersEpisode) || self.tallies.len() != self.arms.len() {
            self.tallies = vec![Tally::default(); self.arms.len()];
        }
        self.stream = Key::new(episode.seed).child(&format!("{:?}", self.change)).stream();
        let dimension = episode.context_dimension.unwrap_or(episode.arms.dimension());
        let lambda = self.params.number("lambda").unwrap_or(1.0);
        let lambda = if self.is(LambdaInverted) { 1.0 / lambda } else { lambda };
        let identity = DMatrix::identity(dimension, dimension);
        let moment = DVector::zeros(dimension);
        let model =
            Model { gram: &identity * lambda, inverse: identity / lambda, moment, count: 0 };
        self.models =
            vec![model; if self.like.ends_with("disjoint") { self.arms.len() } else { 1 }];
        self.draw();
        Ok(())
    }

    fn choose(&mut self) -> Result<usize> {
        self.choose_in(&[])
    }

    fn observe(&mut self, arm: usize, reward: f64) -> Result<()> {
        self.observe_in(&[], arm, reward)
    }

    fn choose_in(&mut self, context: &[f64]) -> Result<usize> {
        if self.like.starts_with("lints") && !self.is(DrawsWhenItLearns) {
            self.draw();
        }
        self.scores = (0..self.arms.len()).map(|arm| self.score(context, arm)).collect();
        let scored = if self.is(FirstArmsOnly) { self.arms[0].len() } else { usize::MAX };
        let mut best = 0;
        for (arm, &score) in self.scores.iter().enumerate().take(scored) {
            let leader = self.scores[best];
            let wins = match self.change {
                Smallest => score < leader,
                LastOfTies => score >= leader,
                RandomOfTies => score > leader || score == leader && self.stream.unit() < 0.5,
                BestStartsAtZero => score > leader.max(0.0),
                NanWins => score > leader || score.is_nan(),
                _ => score > leader,
            };
            best = if wins { arm } else { best };
        }
        Ok(best)
    }

    fn observe_in(&mut self, context: &[f64], arm: usize, reward: f64) -> Result<()> {
        if self.is(SkipsZeroRewards) && reward == 0.0
            || self.is(StopsLearning) && self.total() >= 2048.0
        {
            return Ok(());
        }
        let (at, x) = self.learn(context, arm, reward);
        self.widen(at, &x);
        Ok(())
    }

    fn observe_batch(
        &mut self,
        arms: &[usize],
        rewards: &[f64],
        contexts: &[&[f64]],
    ) -> Result<()> {
        let arms = &arms[..arms.len() - usize::from(self.is(DropsLastOfBatch))];
        let mut sums: Vec<_> = self.models.iter().map(|model| &model.moment * 0.0).collect();
        for (at, (&arm, &reward)) in arms.iter().zip(rewards).enumerate() {
            let (model, x) = self.learn(contexts.get(at).copied().unwrap_or_default(), arm, reward);
            if self.is(BatchAsRankOne) { sums[model] += x } else { self.widen(model, &x) }
        }
        if self.is(BatchAsRankOne) {
            sums.iter().enumerate().for_each(|(model, sum)| self.widen(model, sum));
        }
        Ok(())
    }

    fn scores(&mut self) -> Option<Vec<f64>> {
        self.shows_scores.then(|| self.scores.clone())
    }
}
