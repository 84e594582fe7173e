//! An instance in JSON, as the commands write it or as a person types it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny};
use serde_json::{Map, Value};

use super::{Rows, quoted};
use crate::bandit::{Arms, Noise, Numbers};
use crate::{Error, Result, limits, store};

/// The format version, and what `generate` writes beside an instance.
const OTHER_KEYS: [&str; 4] = ["format", "weights", "definition", "parameters"];

#[derive(Deserialize)]
struct Document {
    #[serde(alias = "Arms", alias = "ARMS")]
    arms: Arms,
    #[serde(alias = "Means", alias = "MEANS", deserialize_with = "means")]
    means: Vec<f64>,
    #[serde(alias = "Noise", alias = "NOISE")]
    noise: Option<Value>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

pub(super) fn read(path: &Path, warnings: &mut Vec<String>) -> Result<(Rows, Option<Noise>)> {
    let Document { arms, means, noise, others } = store::load(path)?;
    for key in others.keys().filter(|key| !OTHER_KEYS.contains(&&*key.to_lowercase())) {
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
    let mut warn = |doubt| warnings.push(Error::in_file(path, doubt).to_string());
    let noise = noise.map(|typed| typed_noise(&typed, &mut warn)).transpose().map_err(|fault| {
        let example = r#"{"kind": "gaussian", "sd": 0.1}"#;
        Error::in_file(path, format!("in `noise`: {fault}; an example is {example}"))
    })?;
    Ok((Rows { features: arms, labels: means, seen }, noise))
}

/// The noise, in any letter case and with its numbers quoted or not.
fn typed_noise(typed: &Value, warn: &mut dyn FnMut(String)) -> Result<Noise, String> {
    let plain = |text: &str| text.trim().to_lowercase();
    let entry = |(key, value): (&String, &Value)| match value.as_str().map(plain) {
        Some(text) => (plain(key), text.parse::<f64>().map_or(text.into(), Value::from)),
        None => (plain(key), value.clone()),
    };
    let typed: Map<_, _> =
        typed.as_object().ok_or("it is not an object")?.iter().map(entry).collect();
    let noise = Noise::deserialize(&typed).map_err(|error| error.to_string())?;
    let used = serde_json::to_value(&noise).map_err(|error| error.to_string())?;
    for key in typed.keys().filter(|&key| used.get(key).is_none()) {
        warn(format!("this kind of noise has no key {}, so that is left out", quoted(key)));
    }
    Ok(noise)
}

fn means<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<f64>, D::Error> {
    let mut means = Vec::new();
    Numbers(&mut means, limits::ARMS).deserialize(source)?;
    Ok(means)
}
