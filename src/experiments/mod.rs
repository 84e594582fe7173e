//! The papers' experiments, run again.
//!
//! ```
//! use banditcheck::experiments::{self, Experiment, Setup};
//! let result = experiments::reproduce(&[Experiment::LiuGapBand], &Setup::new())?;
//! assert_eq!(result.experiments[0].figures[0].ours, 0.625);
//! # Ok::<(), banditcheck::Error>(())
//! ```

mod draft;
mod error_rates;
mod ghosh_ranking;
mod ghosh_synthetic;
mod liu;
mod regret;
mod study;

use std::path::PathBuf;

pub(crate) use draft::Drafts;
pub use study::{Agreement, Choice, Figure, Reproduction, Study};
pub(crate) use study::{Chart, Curve};

use draft::Draft;

use crate::numeric::Key;
use crate::work::Shard;
use crate::{Error, Result, data};

/// What the experiments run on. By default: the seed 0, full sizes and generated data.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Setup {
    seed: u64,
    quick: bool,
    data: Option<PathBuf>,
    reading: data::Options,
}

impl Setup {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the seed of all randomness, that of reading the data included.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether to run at a small size, for a first look.
    pub fn quick(self, quick: bool) -> Self {
        Self { quick, ..self }
    }

    /// Runs the ranking study on this SVMlight, CSV or TSV file.
    pub fn data(self, path: impl Into<PathBuf>) -> Self {
        Self { data: Some(path.into()), ..self }
    }

    /// Sets how the ranking study reads, samples and clusters. What is unset is as in the paper.
    pub fn reading(self, reading: data::Options) -> Self {
        Self { reading, ..self }
    }

    fn size<T>(&self, full: T, quick: T) -> T {
        if self.quick { quick } else { full }
    }
}

/// Runs the experiments. Each one's result is the same whichever others run with it.
pub fn reproduce(experiments: &[Experiment], setup: &Setup) -> Result<Reproduction> {
    Ok(draft(experiments, setup, Shard::WHOLE)?.0.finish())
}

/// A shard's runs of the experiments, and the fingerprint of any ranking data.
pub(crate) fn draft(
    experiments: &[Experiment],
    setup: &Setup,
    shard: Shard,
) -> Result<(Drafts, Option<String>)> {
    let wants_ranking = experiments.contains(&Experiment::GhoshRanking);
    if setup.data.is_some() && !wants_ranking {
        return Err(Error::invalid("only `ghosh-ranking` takes --data"));
    }
    // A faulty file is refused before any long simulation.
    let rows = wants_ranking.then(|| ghosh_ranking::Source::of(setup)).transpose()?;
    let run = |&experiment: &Experiment| {
        let mut study = Draft::of(experiment);
        let key = Key::new(setup.seed).child(experiment.id());
        match experiment {
            Experiment::GhoshSynthetic => ghosh_synthetic::run(&mut study, setup, shard, key)?,
            Experiment::GhoshRanking => {
                rows.iter().try_for_each(|r| r.run(&mut study, setup, shard, key))?
            }
            Experiment::LiuGapBand => liu::gap_band(&mut study),
            Experiment::LiuSimulation => liu::simulation(&mut study, setup, shard, key)?,
        }
        Ok(study)
    };
    let experiments = experiments.iter().map(run).collect::<Result<_>>()?;
    let drafts = Drafts { seed: setup.seed, quick: setup.quick, experiments };
    Ok((drafts, rows.as_ref().map(ghosh_ranking::Source::fingerprint)))
}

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

    /// Where it is printed.
    pub fn source(&self) -> &'static str {
        match self {
            Self::GhoshSynthetic => "Ghosh, §7.1 and Figure 1",
            Self::GhoshRanking => "Ghosh, §7.2 and Figure 2",
            Self::LiuGapBand => "Liu, Figure 1",
            Self::LiuSimulation => "Liu's supplement, §4 and Figure 1",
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
