//! The papers' experiments, run again.

/// One of the papers' experiments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Experiment {
    /// Ghosh §7.1 and Figure 1.
    GhoshSynthetic,
    /// Ghosh §7.2 and Figure 2.
    GhoshRanking,
    /// Liu Figure 1.
    LiuGapBand,
    /// Liu's supplement, §4 and Figure 1.
    LiuSimulation,
}

impl Experiment {
    /// The name that `reproduce` takes.
    pub fn id(&self) -> &'static str {
        match self {
            Self::GhoshSynthetic => "ghosh-synthetic",
            Self::GhoshRanking => "ghosh-ranking",
            Self::LiuGapBand => "liu-gap-band",
            Self::LiuSimulation => "liu-simulation",
        }
    }

    /// The question that it asks.
    pub fn summary(&self) -> &'static str {
        match self {
            Self::GhoshSynthetic => "How often does RLB's test err on random instances?",
            Self::GhoshRanking => "Is ranking data linear, and does RLB notice?",
            Self::LiuGapBand => "Does the pictured line stay in the gap-adjusted band?",
            Self::LiuSimulation => "Does LinUCB's regret go flat on a misspecified function?",
        }
    }
}

/// Every experiment.
pub fn builtin() -> Vec<Experiment> {
    use Experiment::{GhoshRanking, GhoshSynthetic, LiuGapBand, LiuSimulation};
    vec![GhoshSynthetic, GhoshRanking, LiuGapBand, LiuSimulation]
}
