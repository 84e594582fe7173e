//! The rewards of one arm, summed up.

/// The count, mean and scatter of some rewards, by Welford's recurrence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub count: u64,
    pub mean: f64,
    /// `Σ (y − mean)²`.
    pub scatter: f64,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, reward: f64) {
        self.count += 1;
        let surprise = reward - self.mean;
        self.mean += surprise / self.count as f64;
        self.scatter += surprise * (reward - self.mean);
    }
}
