//! The numbers in a definition's condition.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::search::Draw;
use crate::{Error, Result};

/// Squares and products of larger values would leave the range of a float.
pub(super) const LARGEST: f64 = 1e30;

/// A named number in a definition's condition, and the closed range that searches give it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, as typed in expressions and on the command line.
    pub name: String,
    /// The least value.
    pub low: f64,
    /// The largest value.
    pub high: f64,
    /// Whether it takes whole numbers only.
    pub whole: bool,
    /// Whether a larger value allows less. Usually it allows more.
    pub reversed: bool,
}

impl Parameter {
    /// A real parameter in `[low, high]`, whose larger values allow more.
    pub fn new(name: impl Into<String>, low: f64, high: f64) -> Self {
        Self { name: name.into(), low, high, whole: false, reversed: false }
    }

    /// This parameter, taking whole numbers only.
    #[must_use]
    pub fn whole(self) -> Self {
        Self { whole: true, ..self }
    }

    /// This parameter, with larger values allowing less.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { reversed: true, ..self }
    }

    /// The end of the range that allows least.
    pub(crate) fn strictest(&self) -> f64 {
        if self.reversed { self.high } else { self.low }
    }

    /// The end of the range that allows most.
    pub fn loosest(&self) -> f64 {
        if self.reversed { self.low } else { self.high }
    }

    /// The value that lies a share of the way from the strictest to the loosest.
    pub(crate) fn at(&self, share: f64) -> f64 {
        let value = self.strictest() + share * (self.loosest() - self.strictest());
        (if self.whole { value.round() } else { value }).clamp(self.low, self.high)
    }

    /// A value in the range, on a grid of 256 steps where products with it are exact.
    pub(crate) fn draw(&self, draw: &mut Draw<'_>) -> f64 {
        let Self { low, high, .. } = *self;
        if low == high {
            return low;
        }
        if self.whole {
            return draw.dyadic(&self.name, low, high, 0);
        }
        let unit = libm::exp2(libm::log2(high - low).ceil());
        draw.dyadic(&self.name, low / unit, high / unit, 8) * unit
    }

    pub(crate) fn check(&self) -> Result<()> {
        let fault = if !(self.low.abs() <= LARGEST && self.high.abs() <= LARGEST) {
            "its ends must lie within ±1e30"
        } else if self.low > self.high {
            "the lower end comes first"
        } else if self.whole && (self.low.fract() != 0.0 || self.high.fract() != 0.0) {
            "it takes whole numbers only"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(format!("{self}: {fault}")))
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, low, high, .. } = self;
        if low == high {
            write!(out, "{name} = {low:?}")
        } else {
            write!(out, "{name} in [{low:?}, {high:?}]")
        }
    }
}
