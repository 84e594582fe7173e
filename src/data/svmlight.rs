//! SVMlight and LETOR: `label qid:7 1:0.5 3:2 # comment`.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::{Sampler, newlines, quoted};
use crate::{Error, Result, limits};

pub(super) fn read(path: &Path, sampler: &mut Sampler, warnings: &mut Vec<String>) -> Result<()> {
    let mut text = BufReader::with_capacity(1 << 16, newlines::open(path)?);
    let (mut bytes, mut entries) = (Vec::new(), Vec::new());
    let (mut repeating_rows, mut first_repeat, mut has_rows) = (0u64, None, false);
    for line in 1.. {
        bytes.clear();
        let count = (&mut text).take(limits::LINE_BYTES.most + 1).read_until(b'\n', &mut bytes);
        if count.map_err(|error| Error::in_file(path, error))? == 0 {
            break;
        }
        if bytes.pop() != Some(b'\n') {
            return Err(newlines::too_long(path, line));
        }
        let data = bytes.split(|&byte| byte == b'#').next().unwrap_or_default();
        // The strict conversion is many times faster, and nearly always succeeds.
        let data = str::from_utf8(data).map_or_else(|_| String::from_utf8_lossy(data), Into::into);
        let label = parse(&data, &mut entries).map_err(|fault| {
            let hint = "; a file is read as SVMlight unless it ends in .json, .csv or .tsv";
            Error::at_line(path, line, fault + if has_rows { "" } else { hint })
        })?;
        let Some(label) = label else { continue };
        has_rows = true;
        if keep_last_of_each_index(&mut entries) {
            repeating_rows += 1;
            first_repeat.get_or_insert(line);
        }
        sampler.push(label, &entries).map_err(|error| Error::at_line(path, line, error))?;
    }
    warnings.extend(first_repeat.map(|line| {
        let rows = match repeating_rows {
            1 => "this row repeats".to_owned(),
            _ => format!("{repeating_rows} rows, from this one on, repeat"),
        };
        Error::at_line(path, line, format!("{rows} an index; the last value wins")).to_string()
    }));
    Ok(())
}

/// A line's label, with its features put in `entries`; or nothing if it is blank.
fn parse(line: &str, entries: &mut Vec<(u32, f64)>) -> Result<Option<f64>, String> {
    let finite = |text: &str| text.parse().ok().filter(|value: &f64| value.is_finite());
    // Files joined end to end keep their byte-order marks, and DOS ends a file with Ctrl-Z.
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
    let mut words = line.split(is_blank).filter(|word| !word.is_empty());
    let Some(label) = words.next() else { return Ok(None) };
    let label = finite(label)
        .ok_or_else(|| format!("the label {} is not a finite number", quoted(label)))?;
    entries.clear();
    for word in words {
        // A colon is a few bytes in, where a plain scan beats `split_once`.
        let colon = word.bytes().position(|byte| byte == b':');
        let colon = colon.ok_or_else(|| format!("{} is not INDEX:VALUE", quoted(word)))?;
        let (index, value) = (&word[..colon], &word[colon + 1..]);
        if index.eq_ignore_ascii_case("qid") {
            continue;
        }
        let index = index.parse().map_err(|_| {
            format!("the index in {} is not a whole number from 0 to {}", quoted(word), u32::MAX)
        })?;
        let value = finite(value)
            .ok_or_else(|| format!("the value in {} is not a finite number", quoted(word)))?;
        entries.push((index, value));
    }
    Ok(Some(label))
}

/// Sorts the entries by index, and tells whether any index was repeated.
fn keep_last_of_each_index(entries: &mut Vec<(u32, f64)>) -> bool {
    let count = entries.len();
    entries.sort_by_key(|&(index, _)| index);
    entries.dedup_by(|later, earlier| {
        let repeats = later.0 == earlier.0;
        if repeats {
            *earlier = *later;
        }
        repeats
    });
    entries.len() < count
}
