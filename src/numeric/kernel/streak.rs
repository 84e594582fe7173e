//! Consecutive rewards of one vector, in closed form.
//!
//! Let the vector a have estimate `m_a` and squared width `v_a`, and let `c_i = x_iᵀV⁻¹x_a`.
//! After n rewards whose surprises `y − m_a` add up to S, vector i has the estimate `m_i + c_i·q`
//! and the squared width `v_i − c_i²·s`, where `q = S/(1 + n·v_a)` and `s = n/(1 + n·v_a)`.

#[derive(Clone, Copy, Debug)]
pub struct Streak {
    /// `m_a`.
    mean: f64,
    /// `v_a`.
    variance: f64,
    /// n.
    count: f64,
    /// S.
    surprise: f64,
    /// `1/(1 + n·v_a)`.
    damping: f64,
}

impl Streak {
    pub const fn new(mean: f64, variance: f64) -> Self {
        Self { mean, variance, count: 0.0, surprise: 0.0, damping: 1.0 }
    }

    #[inline]
    pub fn extend(&mut self, reward: f64) {
        self.count += 1.0;
        self.surprise += reward - self.mean;
        self.damping = 1.0 / self.growth();
    }

    /// The factor by which `det V` has grown.
    #[inline]
    pub fn growth(&self) -> f64 {
        1.0 + self.count * self.variance
    }

    /// q.
    #[inline]
    pub fn step(&self) -> f64 {
        self.surprise * self.damping
    }

    /// s.
    #[inline]
    pub fn shrink(&self) -> f64 {
        self.count * self.damping
    }

    /// The score of the vector itself.
    #[inline]
    pub fn score(&self, radius: f64) -> f64 {
        self.mean + self.variance * self.step() + radius * (self.variance * self.damping).sqrt()
    }
}
