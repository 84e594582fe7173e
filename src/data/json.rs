//! An instance in JSON, as the commands write it or as a person types it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::Value;

use super::{Rows, quoted};
use crate::bandit::{Arms, Noise};
use crate::limits::{self, Limit};
use crate::{Error, Result, store};

#[derive(Deserialize)]
struct Document {
    #[serde(deserialize_with = "arms")]
    arms: Arms,
    #[serde(deserialize_with = "means")]
    means: Vec<f64>,
    noise: Option<Value>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

pub(super) fn read(path: &Path, warnings: &mut Vec<String>) -> Result<(Rows, Option<Noise>)> {
    let Document { arms, means, noise, others } = store::load(path)?;
    for key in others.keys().filter(|&key| key != "format") {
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

/// Appends a list of numbers to a vector, stopping at a limit. Gives how many there were.
struct Numbers<'a>(&'a mut Vec<f64>, Limit);

impl<'de> DeserializeSeed<'de> for Numbers<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<usize, D::Error> {
        source.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Numbers<'_> {
    type Value = usize;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<usize, A::Error> {
        let mut count = 0;
        while let Some(number) = list.next_element()? {
            count += 1;
            self.1.check(count as u64).map_err(de::Error::custom)?;
            self.0.push(number);
        }
        Ok(count)
    }
}

fn means<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<f64>, D::Error> {
    let mut means = Vec::new();
    Numbers(&mut means, limits::ARMS).deserialize(source)?;
    Ok(means)
}

/// Reads arms row by row, so that a fault gets its line and a limit stops the reading.
fn arms<'de, D: Deserializer<'de>>(source: D) -> Result<Arms, D::Error> {
    struct RowByRow;

    impl<'de> Visitor<'de> for RowByRow {
        type Value = Arms;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("a list of arms")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Arms, A::Error> {
            let (mut cells, mut dimension, mut arm) = (Vec::new(), None, 0);
            while let Some(found) =
                list.next_element_seed(Numbers(&mut cells, limits::DIMENSION))?
            {
                let expected = *dimension.get_or_insert(found);
                if found != expected {
                    let message =
                        format!("arm {arm} has {found} features, and arm 0 has {expected}");
                    return Err(de::Error::custom(message));
                }
                arm += 1;
                let within = limits::ARMS.check(arm).and(limits::CELLS.check(cells.len() as u64));
                within.map_err(de::Error::custom)?;
            }
            Arms::from_flat(cells, dimension.unwrap_or(1)).map_err(de::Error::custom)
        }
    }

    source.deserialize_seq(RowByRow)
}
