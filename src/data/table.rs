//! CSV and TSV: a header, then one row per arm.

use std::io::Read;
use std::path::Path;

use csv::ByteRecord;

use super::header::{self, Header, Role, trimmed};
use super::numeral::{Numerals, is_word};
use super::{Options, Sampler, newlines, quoted};
use crate::{Error, Result, limits};

/// How much of the file is searched for the header, and then for the decimal mark.
const START_BYTES: u64 = 1 << 20;

pub(super) fn read(
    path: &Path,
    options: &Options,
    sampler: &mut Sampler,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let (mut text, mut start) = (newlines::open(path)?, Vec::new());
    let count = (&mut text).take(START_BYTES).read_to_end(&mut start);
    let is_whole = (count.map_err(|error| Error::in_file(path, error))? as u64) < START_BYTES;
    // A line cut short could mislead, so only whole ones are searched.
    let lines = match start.iter().rposition(|&byte| byte == b'\n') {
        Some(end) => &start[..end],
        None if is_whole => &start[..],
        None => {
            let message = format!("the header is longer than the limit of {START_BYTES} bytes");
            return Err(Error::at_line(path, 1, message));
        }
    };
    let header = Header::find(path, lines, options)?;
    let mut table = Table::new(header, lines);
    let mut reader =
        header::reader(table.header.separator).from_reader(start.as_slice().chain(text).take(0));
    let (mut record, mut entries) = (ByteRecord::new(), Vec::new());
    let mut has_rows = false;
    for place in 0.. {
        // The allowance is renewed for each record, so an unclosed quote cannot swallow the file.
        reader.get_mut().set_limit(limits::LINE_BYTES.most + 1);
        let before = reader.position().line();
        let has_more = reader.read_byte_record(&mut record);
        if reader.get_ref().limit() == 0 {
            return Err(newlines::too_long(path, before));
        }
        if !has_more.map_err(|error| Error::in_file(path, error))? {
            break;
        }
        if place <= table.header.place || table.is_filler(&record) {
            continue;
        }
        if !std::mem::replace(&mut has_rows, true) && table.is_units(&record) {
            let doubt = "the row under the header has no number, so it is taken for units";
            warnings.push(Error::in_file(path, doubt).to_string());
            continue;
        }
        let row = table.parse(&record, &mut entries).map_err(Error::Invalid);
        row.and_then(|label| sampler.push(label, &entries)).map_err(|error| {
            // The record's own position is that of any blank lines before it.
            let breaks = record.as_slice().iter().filter(|&&byte| byte == b'\n').count();
            Error::at_line(path, before.max(reader.position().line() - 1 - breaks as u64), error)
        })?;
    }
    let margin = "a leading column has no name, so it is taken for row numbers and left out";
    let doubts = table.header.doubts().into_iter().chain(table.has_margin.then(|| margin.into()));
    warnings.extend(doubts.map(|doubt| Error::in_file(path, doubt).to_string()));
    Ok(())
}

struct Table {
    header: Header,
    numerals: Numerals,
    has_margin: bool,
}

impl Table {
    /// Learns the decimal mark, and which columns are words, from the start of the file.
    fn new(header: Header, start: &[u8]) -> Self {
        let records = header::reader(header.separator).from_reader(start).into_byte_records();
        let records = records.map_while(Result::ok).skip(header.place + 1);
        let mut only_words: Vec<Option<bool>> = vec![None; header.roles.len()];
        let mut table =
            Self { numerals: Numerals::new(header.separator), header, has_margin: false };
        for record in records {
            let is_data = !table.is_filler(&record);
            for ((cell, role), only_words) in
                record.iter().zip(&table.header.roles).zip(&mut only_words)
            {
                let cell = String::from_utf8_lossy(cell);
                let cell = trimmed(&cell);
                if is_data && !cell.is_empty() && matches!(role, Role::Feature | Role::Target) {
                    table.numerals.learn(cell);
                    *only_words = Some(*only_words != Some(false) && is_word(cell));
                }
            }
        }
        for (role, only_words) in table.header.roles.iter_mut().zip(only_words) {
            if (*role, only_words) == (Role::Feature, Some(true)) {
                *role = Role::Words;
            }
        }
        table
    }

    /// Whether a row is empty, a comment, or the header again.
    fn is_filler(&self, record: &ByteRecord) -> bool {
        let first = String::from_utf8_lossy(record.get(0).unwrap_or_default());
        let first = trimmed(&first);
        // A full row that starts with `#` is data: a name such as `#1`, or Excel's `#N/A`.
        (first.starts_with('#')
            && (record.len() < self.header.names.len() || first.starts_with("# ")))
            // The fence around a table that was copied from Markdown.
            || (record.len() == 1 && first.starts_with("```"))
            || record.iter().all(|cell| trimmed(&String::from_utf8_lossy(cell)).is_empty())
            || (first == self.header.names[0] && header::names(record) == self.header.names)
    }

    /// Whether a row has words, and no number, where the features and the mean belong.
    fn is_units(&self, record: &ByteRecord) -> bool {
        let cells = record.iter().zip(&self.header.roles);
        let mut used = cells.filter(|(_, role)| matches!(role, Role::Feature | Role::Target));
        used.all(|(cell, _)| is_word(trimmed(&String::from_utf8_lossy(cell))))
    }

    /// A row's mean, with its features put in `entries`.
    fn parse(&mut self, record: &ByteRecord, entries: &mut Vec<(u32, f64)>) -> Result<f64, String> {
        let Header { names, roles, .. } = &self.header;
        let width = roles.iter().rposition(|&role| role != Role::Nameless).map_or(0, |at| at + 1);
        let ragged = || format!("the row has {} cells, and the header names {width}", record.len());
        if roles.iter().skip(record.len()).any(|r| matches!(r, Role::Feature | Role::Target)) {
            return Err(ragged());
        }
        entries.clear();
        let mut label = 0.0;
        for (at, cell) in record.iter().enumerate() {
            let cell = String::from_utf8_lossy(cell);
            let cell = trimmed(&cell);
            let mut number = |hint: &str| {
                let column = |fault| format!("in the column {}, {fault}{hint}", quoted(&names[at]));
                self.numerals.read(cell).map_err(column)
            };
            match roles.get(at).unwrap_or(&Role::Nameless) {
                Role::Feature => {
                    let value = number("; --ignore leaves out a column that is no feature")?;
                    entries.push((entries.len() as u32 + 1, value));
                }
                Role::Target => label = number("")?,
                Role::Margin => self.has_margin |= !cell.is_empty(),
                Role::Nameless if cell.is_empty() => {}
                Role::Nameless if at >= width => return Err(ragged()),
                Role::Nameless => {
                    return Err(format!(
                        "column {} holds {} and has no name",
                        at + 1,
                        quoted(cell)
                    ));
                }
                Role::Words if self.numerals.read(cell).is_ok() => {
                    let name = quoted(&names[at]);
                    return Err(format!(
                        "the column {name} has words, and now a number; --ignore leaves it out"
                    ));
                }
                Role::Words | Role::Ignored => {}
            }
        }
        Ok(label)
    }
}
