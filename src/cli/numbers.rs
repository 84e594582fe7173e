//! Sizes as people type them, refused past their limits before any file is read.

use crate::limits::{self, Limit};
use crate::{Error, Result};

/// A whole number, 1 or more, such as `10000`, `10_000` or `1e4`.
fn count(text: &str, limit: Limit) -> Result<u64> {
    match text.trim().replace('_', "").parse::<f64>() {
        Ok(number) if number >= 1.0 && number.fract() == 0.0 => {
            limit.check(number as u64).map(|()| number as u64)
        }
        _ => Err(Error::invalid("write a whole number, 1 or more, such as 10000 or 1e4")),
    }
}

pub(super) fn horizon(text: &str) -> Result<u64> {
    count(text, limits::HORIZON)
}

pub(super) fn runs(text: &str) -> Result<usize> {
    count(text, limits::RUNS).map(|runs| runs as usize)
}

pub(super) fn arms(text: &str) -> Result<usize> {
    count(text, limits::ARMS).map(|arms| arms as usize)
}
