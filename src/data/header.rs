//! Finding a table's header and separator, and the part that each column plays.

use std::collections::HashSet;
use std::path::Path;

use csv::{ByteRecord, ReaderBuilder};

use super::{Options, quoted};
use crate::{Error, Result};

/// How many rows may stand above the header.
const TITLE_ROWS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Feature,
    Target,
    Ignored,
    /// Names or remarks, which cannot be a feature.
    Words,
    /// Before the first named column, where pandas and R write row numbers.
    Margin,
    /// Any other column with no name. It must be empty.
    Nameless,
}

pub(super) struct Header {
    pub separator: u8,
    /// How many records stand above it.
    pub place: usize,
    pub names: Vec<String>,
    pub roles: Vec<Role>,
}

pub(super) fn reader(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

/// A cell without its padding. Quotes that follow a space reach here, as CSV gives them no meaning.
pub(super) fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}' | '\u{1a}'))
}

/// Column names. NumPy writes a `#` before the first.
pub(super) fn names(record: &ByteRecord) -> Vec<String> {
    let name =
        |cell| trimmed(trimmed(&String::from_utf8_lossy(cell)).trim_start_matches('#')).into();
    record.iter().map(name).collect()
}

/// A name without the differences that people do not mean: letter case, and what parts its words.
fn folded(name: &str) -> String {
    name.to_lowercase().replace(|c: char| c.is_whitespace() || matches!(c, '_' | '-'), "")
}

/// The columns that a user's name stands for: those spelt exactly so, or else nearly so.
fn matching(names: &[String], wanted: &str) -> Vec<usize> {
    let exact: Vec<_> = (0..names.len()).filter(|&at| names[at] == wanted).collect();
    let wanted = folded(wanted);
    if exact.is_empty() {
        (0..names.len()).filter(|&at| folded(&names[at]) == wanted).collect()
    } else {
        exact
    }
}

fn missing(wanted: &str, names: &[String]) -> String {
    let listed: Vec<_> = names.iter().take(12).map(|name| quoted(name)).collect();
    let rest = if names.len() > listed.len() { ", …" } else { "" };
    format!("no column is named {} among {}{rest}", quoted(wanted), listed.join(", "))
}

impl Header {
    /// The first row of the file's start that some separator splits into the target's name and
    /// more. That passes over titles, comments and Excel's `sep=` line.
    pub fn find(path: &Path, start: &[u8], options: &Options) -> Result<Self> {
        let target = options.target.as_deref().unwrap_or("mean");
        let mut widest: Vec<String> = Vec::new();
        let mut found = Vec::new();
        for separator in *b",\t;|" {
            let records = reader(separator).from_reader(start).into_byte_records();
            for (place, record) in records.map_while(Result::ok).take(TITLE_ROWS).enumerate() {
                let names = names(&record);
                let filled = |names: &[String]| names.iter().filter(|n| !n.is_empty()).count();
                if filled(&names) > 1 && !matching(&names, target).is_empty() {
                    found.push(Self { separator, place, names, roles: Vec::new() });
                    break;
                }
                if filled(&names) > filled(&widest) {
                    widest = names;
                }
            }
        }
        let header = found.into_iter().min_by_key(|header| header.place).ok_or_else(|| {
            let message = match widest.len() {
                0 => "the file is empty".to_owned(),
                1 => "no row has two columns, parted by commas, tabs or semicolons".to_owned(),
                _ => format!(
                    "{}; the table needs a header, and --target names its column of means",
                    missing(target, &widest)
                ),
            };
            Error::in_file(path, message)
        })?;
        header.with_roles(target, &options.ignore).map_err(|fault| Error::in_file(path, fault))
    }

    fn with_roles(mut self, target: &str, ignore: &[String]) -> Result<Self, String> {
        let is_nameless = |name: &String| name.is_empty() || name.starts_with("Unnamed: ");
        let margin = self.names.iter().take_while(|name| is_nameless(name)).count();
        let role = |(at, name)| match is_nameless(name) {
            true if at < margin => Role::Margin,
            true => Role::Nameless,
            false => Role::Feature,
        };
        self.roles = self.names.iter().enumerate().map(role).collect();
        for listed in ignore {
            // One name may itself hold a comma.
            let is_one = !matching(&self.names, listed).is_empty();
            for name in listed.split(|c| c == ',' && !is_one) {
                let columns = matching(&self.names, name.trim());
                if columns.is_empty() {
                    return Err(format!("--ignore: {}", missing(name, &self.names)));
                }
                columns.into_iter().for_each(|at| self.roles[at] = Role::Ignored);
            }
        }
        match matching(&self.names, target)[..] {
            [at] if self.roles[at] != Role::Ignored => self.roles[at] = Role::Target,
            [_] => {
                return Err(format!("{} holds the means, so it cannot be ignored", quoted(target)));
            }
            _ => return Err(format!("more than one column is named {}", quoted(target))),
        }
        Ok(self)
    }

    /// What is suspect about the columns that are, or are not, taken as features.
    pub fn doubts(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let features = self.names.iter().zip(&self.roles).filter(|(_, r)| **r == Role::Feature);
        let doubt = |(name, _): (&String, _)| {
            let identifiers = ["id", "index", "arm", "armid", "qid", "queryid", "docid", "row"];
            let suspicion = if !seen.insert(name.clone()) {
                "appears twice, and each is read as a feature"
            } else if identifiers.contains(&folded(name).as_str()) {
                "is read as a feature; if it only numbers the rows, give it to --ignore"
            } else {
                return None;
            };
            Some(format!("the column {} {suspicion}", quoted(name)))
        };
        let words = self.names.iter().zip(&self.roles).filter(|(_, role)| **role == Role::Words);
        let left_out = |(name, _): (&String, _)| {
            format!("the column {} has no number, and is left out", quoted(name))
        };
        features.filter_map(doubt).chain(words.map(left_out)).collect()
    }
}
