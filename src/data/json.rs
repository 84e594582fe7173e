//! An instance in JSON, as the commands write it or as a person types it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny};
use serde_json::Value;

use super::{Rows, quoted};
use crate::bandit::{Arms, Noise, Numbers};
use crate::{Error, Result, limits, store};

/// The format version, and what `generate` writes beside an instance.
const OTHER_KEYS: [&str; 4] = ["format", "weights", "definition", "parameters"];

#[derive(Deserialize)]
struct Document {
    arms: Arms,
    #[serde(deserialize_with = "means")]
    means: Vec<f64>,
    noise: Option<Value>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

pub(super) fn read(path: &Path, warnings: &mut Vec<String>) -> Result<(Rows, Option<Noise>)> {
    let Document { arms, means, noise, others } = store::load(path)?;
    for key in others.keys().filter(|key| !OTHER_KEYS.contains(&key.as_str())) {
        let unknown = format!("the key {} is unknown", quoted(key));
        // A missing `arms` or `means` is an error already. A lost `noise` would change results.
        let lower = key.to_lowercase();
        if noise.is_none() && (lower.contains("noise") || strsim::osa_distance(&lower, "noise") < 3)
        {
            return Err(Error::in_file(path, format!("{unknown}; did you mean `noise`?")));
        }
        warnings.push(Error::in_file(path, format!("{unknown}, and is left out")).to_string());
    }
    let seen = arms.count();
    if means.len() != seen {
        let message = format!("there are {seen} arms and {} means", means.len());
        return Err(Error::in_file(path, message));
    }
    let noise = noise.as_ref().map(strict_noise).transpose().map_err(|fault| {
        let example = r#"{"kind": "gaussian", "sd": 0.1}"#;
        Error::in_file(path, format!("in `noise`: {fault}; an example is {example}"))
    })?;
    Ok((Rows { features: arms, labels: means, seen }, noise))
}

/// The noise, provided that it uses every key that was typed.
fn strict_noise(typed: &Value) -> Result<Noise, String> {
    let keys = typed.as_object().ok_or("it is not an object")?.keys();
    let noise = Noise::deserialize(typed).map_err(|error| error.to_string())?;
    let used = serde_json::to_value(&noise).map_err(|error| error.to_string())?;
    match keys.into_iter().find(|&key| used.get(key).is_none()) {
        Some(key) => Err(format!("this kind has no key {}", quoted(key))),
        None => Ok(noise),
    }
}

fn means<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<f64>, D::Error> {
    let mut means = Vec::new();
    Numbers(&mut means, limits::ARMS).deserialize(source)?;
    Ok(means)
}
