//! LinUCB in single precision, which also makes the other declarations and holds the gate to them.

use banditcheck::Result;
use banditcheck::bandit::{Episode, Policy};
use banditcheck::policy::PolicySpec;
use nalgebra::{DMatrix, DVector};

#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    pub hides_precision: bool,
    pub hides_scores: bool,
    pub binary: bool,
    pub unforced: bool,
    pub warm_up: u64,
    /// Inverts the matrix afresh, in place of Sherman and Morrison's update.
    pub inverts: bool,
    /// A fault: this share is added to α.
    pub excess: f32,
}

#[derive(Default)]
struct Single {
    terms: Terms,
    arms: Vec<DVector<f32>>,
    counts: Vec<u64>,
    alpha: f32,
    gram: DMatrix<f32>,
    inverse: DMatrix<f32>,
    moment: DVector<f32>,
    pending: Option<usize>,
}

pub fn single(terms: Terms) -> PolicySpec {
    PolicySpec::new("single", "", move || Single { terms, ..Single::default() })
}

impl Single {
    fn all_scores(&self) -> Vec<f64> {
        let theta = &self.inverse * &self.moment;
        let score = |x| theta.dot(x) + self.alpha * (&self.inverse * x).dot(x).max(0.0).sqrt();
        self.arms.iter().map(score).map(f64::from).collect()
    }
}

impl Policy for Single {
    fn start(&mut self, episode: &Episode<'_>) -> Result<()> {
        let (dimension, lambda) =
            (episode.arms.dimension(), episode.params.number("lambda")? as f32);
        self.arms = episode.arms.iter().map(|x| DVector::from_column_slice(x).cast()).collect();
        self.counts = vec![0; self.arms.len()];
        self.alpha = episode.params.number("alpha")? as f32 * (1.0 + self.terms.excess);
        self.gram = DMatrix::identity(dimension, dimension) * lambda;
        self.inverse = DMatrix::identity(dimension, dimension) / lambda;
        (self.moment, self.pending) = (DVector::zeros(dimension), None);
        Ok(())
    }

    fn choose(&mut self) -> Result<usize> {
        assert!(!self.terms.unforced || self.pending.is_none(), "asked twice in a row");
        let cold = self.counts.iter().position(|&count| count < self.terms.warm_up);
        let best = || DVector::from_vec(self.all_scores()).argmax().0;
        self.pending = Some(cold.unwrap_or_else(best));
        Ok(self.pending.unwrap())
    }

    fn observe(&mut self, arm: usize, reward: f64) -> Result<()> {
        assert!(!self.terms.unforced || self.pending.take() == Some(arm), "an arm was forced");
        assert!(self.accepts_reward(reward), "the reward {reward} was not declared");
        let x = &self.arms[arm];
        self.counts[arm] += 1;
        self.moment.axpy(reward as f32, x, 1.0);
        self.gram.ger(1.0, x, x, 1.0);
        let solved = &self.inverse * x;
        self.inverse.ger(-1.0 / (1.0 + solved.dot(x)), &solved, &solved, 1.0);
        if self.terms.inverts {
            self.inverse = self.gram.clone().lu().try_inverse().unwrap();
        }
        Ok(())
    }

    fn scores(&mut self) -> Option<Vec<f64>> {
        (!self.terms.hides_scores).then(|| self.all_scores())
    }

    fn single_precision(&self) -> bool {
        !self.terms.hides_precision
    }

    fn warm_up(&self) -> u64 {
        self.terms.warm_up
    }

    fn accepts_reward(&self, reward: f64) -> bool {
        !self.terms.binary || reward == 0.0 || reward == 1.0
    }

    fn accepts_forced(&self) -> bool {
        !self.terms.unforced
    }
}
