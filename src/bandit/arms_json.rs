//! Arms as a list of lists. They are read row by row, so that a fault gets its line, a limit stops
//! the reading, and a large instance is held only once.

use std::fmt;

use serde::de::{self, DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Arms;
use crate::error::quoted;
use crate::limits::{self, Limit};

impl Serialize for Arms {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Arms {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_seq(Rows)
    }
}

struct Rows;

impl<'de> Visitor<'de> for Rows {
    type Value = Arms;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of arms, each a list of numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Arms, A::Error> {
        let (mut cells, mut dimension, mut arm) = (Vec::new(), None, 0);
        while let Some(found) = list.next_element_seed(Numbers(&mut cells, limits::DIMENSION))? {
            let expected = *dimension.get_or_insert(found);
            if found != expected {
                let message = format!("arm {arm} has {found} features, and arm 0 has {expected}");
                return Err(de::Error::custom(message));
            }
            arm += 1;
            let within = limits::ARMS
                .check_at_least(arm)
                .and(limits::CELLS.check_at_least(cells.len() as u64));
            within.map_err(de::Error::custom)?;
        }
        Arms::from_flat(cells, dimension.unwrap_or(1)).map_err(de::Error::custom)
    }
}

/// A number, which an export from a spreadsheet may have put in quotes.
struct Number(f64);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(AnyNumber).map(Self)
    }
}

struct AnyNumber;

impl Visitor<'_> for AnyNumber {
    type Value = f64;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a finite number")
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| E::custom(format!("{} is not a finite number", quoted(text))))
    }
}

/// Appends a list of numbers to a vector, stopping at a limit. Gives how many there were.
pub(crate) struct Numbers<'a>(pub &'a mut Vec<f64>, pub Limit);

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
        while let Some(Number(number)) = list.next_element()? {
            count += 1;
            self.1.check_at_least(count as u64).map_err(de::Error::custom)?;
            self.0.push(number);
        }
        Ok(count)
    }
}
