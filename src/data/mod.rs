//! Instances from users' files: JSON, CSV or TSV, and SVMlight or LETOR.
//!
//! ```
//! use banditcheck::data::{self, Options};
//! let reading = data::read("examples/instances/arms.csv".as_ref(), &Options::new().noise(0.5))?;
//! assert_eq!(reading.instance.arms().dimension(), 2);
//! # Ok::<(), banditcheck::Error>(())
//! ```

mod census;
mod header;
mod json;
mod kmeans;
mod newlines;
mod numeral;
mod options;
mod sample;
mod svmlight;
mod table;

use std::path::Path;

pub use options::Options;
pub(crate) use sample::Rows;
use sample::Sampler;

use crate::bandit::{Instance, Noise};
use crate::error::quoted;
use crate::{Error, Result};

/// The standard deviation of the Gaussian noise that a file gets if nothing gives it any.
pub(crate) const DEFAULT_NOISE: f64 = 0.1;

/// What a file held.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The instance.
    pub instance: Instance,
    /// Whatever may not have been read as its author meant.
    pub warnings: Vec<String>,
    /// Whether the noise is Gaussian with a standard deviation of 0.1, for want of any other.
    pub noise_is_default: bool,
}

/// Reads an instance. The extension gives the format: `.json`; `.csv`, `.tsv` or `.tab`; and
/// SVMlight for any other.
pub fn read(path: &Path, options: &Options) -> Result<Reading> {
    let mut warnings = Vec::new();
    let (rows, stated) = read_rows(path, options, &mut warnings)?;
    let (rows, stated) = match options.clusters {
        Some(count) => {
            let (clusters, labels) = rows.cluster(count, options.key(), &mut warnings)?;
            (clusters, Some(labels))
        }
        None => (rows, stated),
    };
    let noise = options.noise.map(|sd| Noise::Gaussian { sd }).or(stated);
    let noise_is_default = noise.is_none();
    let noise = noise.unwrap_or(Noise::Gaussian { sd: DEFAULT_NOISE });
    let instance = Instance::new(rows.features, rows.labels, noise);
    let instance = instance.map_err(|error| Error::in_file(path, error))?;
    Ok(Reading { instance, warnings, noise_is_default })
}

/// The rows and columns that the options keep, and the noise if the file states it.
pub(crate) fn read_rows(
    path: &Path,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<(Rows, Option<Noise>)> {
    options.check()?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_table = matches!(extension.as_str(), "csv" | "tsv" | "tab");
    if !is_table && (options.target.is_some() || !options.ignore.is_empty()) {
        let message = "--target and --ignore name columns, so they need a .csv or .tsv file";
        return Err(Error::in_file(path, message));
    }
    if extension == "json" {
        let (rows, noise) = json::read(path, warnings)?;
        if options.rows.is_none() && options.columns.is_none() {
            return Ok((rows, noise));
        }
        let message = "--rows and --columns sample a CSV, TSV or SVMlight file, not an instance";
        return Err(Error::in_file(path, message));
    }
    let mut sampler = Sampler::new(options, census::rows_at_least(path, options)?);
    if is_table {
        table::read(path, options, &mut sampler, warnings)?;
    } else {
        svmlight::read(path, &mut sampler, warnings)?;
    }
    Ok((sampler.finish(warnings).map_err(|error| Error::in_file(path, error))?, None))
}
