//! Sizes past which input is refused. Each is well above real use.

use crate::{Error, Result};

/// The largest allowed value of one quantity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub what: &'static str,
    pub most: u64,
}

pub(crate) const ARMS: Limit = Limit { what: "the number of arms", most: 10_000_000 };
pub(crate) const DIMENSION: Limit = Limit { what: "the dimension", most: 4096 };
pub(crate) const CELLS: Limit = Limit { what: "arms × dimension", most: 100_000_000 };
pub(crate) const HORIZON: Limit = Limit { what: "the horizon", most: 10_000_000_000 };
pub(crate) const RUNS: Limit = Limit { what: "the number of runs", most: 10_000_000 };
#[cfg(feature = "cli")]
pub(crate) const THREADS: Limit = Limit { what: "the number of threads", most: 1024 };
pub(crate) const LINE_BYTES: Limit = Limit { what: "a line's length in bytes", most: 1 << 24 };
pub(crate) const STORED_BYTES: Limit = Limit { what: "the file's size in bytes", most: 1 << 28 };

impl Limit {
    /// Refuses a value past the limit.
    pub fn check(self, value: u64) -> Result<()> {
        if value > self.most {
            let Self { what, most } = self;
            return Err(Error::Invalid(format!("{what} is {value}, past the limit of {most}")));
        }
        Ok(())
    }
}
