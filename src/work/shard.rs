//! One of several shares of a study's units.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result, limits};

/// Share I of N, written `I/N`, with I from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    /// All of a study.
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    /// Share `index` of `count`.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        limits::SHARDS.check(count)?;
        if index >= count {
            let rule = "shards count from 0, so I must be below N";
            return Err(Error::Invalid(format!("there is no shard {index}/{count}: {rule}")));
        }
        Ok(Self { index, count })
    }

    /// Its consecutive units. Shard 0 has unit 0, and with few units others may have none.
    pub(crate) fn range(self, units: u64) -> Range<u64> {
        let edge = |at: u64| (u128::from(units) * u128::from(at)).div_ceil(self.count.into());
        edge(self.index) as u64..edge(self.index + 1) as u64
    }

    /// How many units its range has.
    pub(crate) fn size(self, units: u64) -> u64 {
        let range = self.range(units);
        range.end - range.start
    }

    /// Every N-th item, which suits units whose cost is like their neighbours'.
    pub(crate) fn deal<T>(self, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        items.skip(self.index as usize).step_by(self.count as usize)
    }

    /// Runs its range of `units` in parallel.
    pub(crate) fn run<T: Send>(
        self,
        units: u64,
        unit: impl Fn(u64) -> Result<T> + Sync + Send,
    ) -> Result<Slice<T>> {
        let first = self.range(units).start;
        let values = super::in_order(self.size(units) as usize, |at| unit(first + at as u64))?;
        Ok(Slice { of: units, values })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse().ok();
        let parts =
            text.split_once('/').and_then(|(index, count)| number(index).zip(number(count)));
        let (index, count) = parts.ok_or(Error::invalid("write a shard as I/N, such as 0/4"))?;
        Self::new(index, count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// The values of a shard's range of units.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Slice<T> {
    /// How many units all the shards have.
    pub of: u64,
    pub values: Vec<T>,
}

impl<T> Slice<T> {
    pub fn map<U>(&self, change: impl Fn(&T) -> U) -> Slice<U> {
        Slice { of: self.of, values: self.values.iter().map(change).collect() }
    }
}

/// What a shard found of something, before it is summed up.
pub(crate) trait Partial {
    /// Whether it has just what this shard should give. Nothing else may be trusted of a file.
    fn is_all_of(&self, shard: Shard) -> bool;

    /// Adds what the next shard found, unless that is of something else.
    #[must_use]
    fn append(&mut self, next: Self) -> bool;
}

impl<T> Partial for Slice<T> {
    fn is_all_of(&self, shard: Shard) -> bool {
        self.of > 0 && self.values.len() as u64 == shard.size(self.of)
    }

    fn append(&mut self, next: Self) -> bool {
        self.values.extend(next.values);
        self.of == next.of
    }
}

/// Several things, each of which every shard has a part of.
impl<T: Partial> Partial for Vec<T> {
    fn is_all_of(&self, shard: Shard) -> bool {
        self.iter().all(|item| item.is_all_of(shard))
    }

    fn append(&mut self, next: Self) -> bool {
        self.len() == next.len() && self.iter_mut().zip(next).all(|(own, next)| own.append(next))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ranges_part_the_units_evenly_and_in_order() {
        for (units, count) in [(10, 3), (2, 5), (7, 1), (12, 4)] {
            let shards = || (0..count).map(|index| Shard::new(index, count).unwrap());
            assert!(shards().flat_map(|shard| shard.range(units)).eq(0..units));
            assert!(shards().all(|shard| shard.size(units).abs_diff(units / count) <= 1));
            assert!(shards().next().unwrap().range(units).contains(&0));
        }
    }

    #[test]
    fn only_a_share_that_exists_is_read() {
        assert_eq!(" 3 / 4".parse::<Shard>().unwrap().to_string(), "3/4");
        for text in ["4/4", "0/0", "-1/4", "1", "1/2/3", "0/99999999"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
