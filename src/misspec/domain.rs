//! The instances that a definition speaks of.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::parameter::LARGEST;
use crate::bandit::Arms;
use crate::limits::Limit;
use crate::{Error, Result};

const ARMS: Limit = Limit { what: "the least number of arms to generate", most: 2000 };
const DIMENSION: Limit = Limit { what: "the least dimension to generate", most: 100 };

/// Closed bounds on the means, the number of arms and the dimension. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Domain {
    means: Option<[f64; 2]>,
    arms: Option<[usize; 2]>,
    dimension: Option<[usize; 2]>,
}

impl Domain {
    /// This domain with every true mean in `[low, high]`.
    #[must_use]
    pub fn with_means(self, low: f64, high: f64) -> Self {
        Self { means: Some([low, high]), ..self }
    }

    /// This domain with from `low` to `high` arms.
    #[must_use]
    pub fn with_arms(self, low: usize, high: usize) -> Self {
        Self { arms: Some([low, high]), ..self }
    }

    /// This domain with from `low` to `high` features.
    #[must_use]
    pub fn with_dimension(self, low: usize, high: usize) -> Self {
        Self { dimension: Some([low, high]), ..self }
    }

    /// Whether an instance lies within the bounds.
    pub(crate) fn admits(&self, arms: &Arms, means: &[f64]) -> bool {
        let within = |bounds: Option<[usize; 2]>, value| {
            bounds.is_none_or(|[low, high]| (low..=high).contains(&value))
        };
        within(self.arms, arms.count())
            && within(self.dimension, arms.dimension())
            && self.means.is_none_or(|[low, high]| means.iter().all(|m| (low..=high).contains(m)))
    }

    pub(crate) fn means(&self) -> Option<[f64; 2]> {
        self.means
    }

    /// The numbers of arms to search: those `wanted`, moved into the domain.
    pub(crate) fn arms(&self, wanted: RangeInclusive<usize>) -> RangeInclusive<usize> {
        moved_into(self.arms, wanted)
    }

    /// The dimensions to search: those `wanted`, moved into the domain.
    pub(crate) fn dimensions(&self, wanted: RangeInclusive<usize>) -> RangeInclusive<usize> {
        moved_into(self.dimension, wanted)
    }

    /// The instances in both domains. It may be empty, which [`Domain::check`] reports.
    pub(crate) fn and(self, other: Self) -> Self {
        fn both<T: Copy + PartialOrd>(a: Option<[T; 2]>, b: Option<[T; 2]>) -> Option<[T; 2]> {
            let (Some(a), Some(b)) = (a, b) else { return a.or(b) };
            Some([if a[0] > b[0] { a[0] } else { b[0] }, if a[1] < b[1] { a[1] } else { b[1] }])
        }
        Self {
            means: both(self.means, other.means),
            arms: both(self.arms, other.arms),
            dimension: both(self.dimension, other.dimension),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if let Some([low, high]) = self.means
            && !(-LARGEST <= low && low < high && high <= LARGEST)
        {
            let rule = "the ends must rise, and lie within ±1e30";
            return Err(Error::Invalid(format!("the means lie in [{low:?}, {high:?}]: {rule}")));
        }
        for (name, bounds, limit) in
            [("number of arms", self.arms, ARMS), ("dimension", self.dimension, DIMENSION)]
        {
            let Some([low, high]) = bounds else { continue };
            if low == 0 || low > high {
                let message = format!("no {name} of 1 or more lies from {low} to {high}");
                return Err(Error::Invalid(message));
            }
            limit.check(low as u64)?;
        }
        Ok(())
    }
}

fn moved_into(bounds: Option<[usize; 2]>, wanted: RangeInclusive<usize>) -> RangeInclusive<usize> {
    let Some([low, high]) = bounds else { return wanted };
    let start = low.max(*wanted.start()).min(high);
    start..=(start + wanted.end() - wanted.start()).min(high)
}
