//! Reading text of bounded size, and writing that never leaves half a file.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::limits::Limit;
use crate::{Error, Result};

/// Opens a text file for streaming, as UTF-8 without a byte-order mark.
pub(crate) fn open_text(path: &Path) -> Result<impl Read + use<>> {
    let file = File::open(path).map_err(|error| Error::in_file(path, error))?;
    Ok(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file))
}

/// Reads a whole text file of bounded size.
pub(crate) fn read_text(path: &Path, bytes: Limit) -> Result<String> {
    let within = |size| bytes.check(size).map_err(|e| Error::in_file(path, e));
    let size = path.metadata().map_or(0, |about| about.len());
    within(size)?;
    let mut text = String::with_capacity(size as usize);
    let mut bounded = open_text(path)?.take(bytes.most + 1);
    bounded.read_to_string(&mut text).map_err(|error| Error::in_file(path, error))?;
    within(text.len() as u64)?;
    Ok(text)
}

/// Writes text atomically.
pub(crate) fn write_text(path: &Path, text: &str) -> Result<()> {
    write_with(path, |out| out.write_all(text.as_bytes()).map_err(|e| Error::in_file(path, e)))
}

/// Streams into a file that appears at `path` only once it is whole. Makes missing folders.
pub(crate) fn write_with<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let failed = |error: std::io::Error| Error::in_file(path, error);
    let finish = |file: &File| {
        let mut out = BufWriter::new(file);
        let value = fill(&mut out)?;
        out.flush().map_err(failed)?;
        Ok(value)
    };
    if is_special(path) {
        return finish(&File::create(path).map_err(failed)?);
    }
    let draft = draft_of(path).map_err(failed)?;
    let value = finish(draft.as_file())?;
    draft.commit().map_err(failed)?;
    Ok(value)
}

/// Finds out now, and not after hours of work, if a file cannot be written.
#[cfg(feature = "cli")]
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    match is_special(path) {
        true if path.is_dir() => Err(Error::in_file(path, "this is a folder, not a file")),
        true => Ok(()),
        false => draft_of(path).map(drop).map_err(|error| Error::in_file(path, error)),
    }
}

/// Renaming onto a pipe or a device would replace it.
fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| !about.is_file())
}

/// Where Linux and the file system allow it a draft has no name, so even a kill leaves nothing.
fn draft_of(path: &Path) -> std::io::Result<AtomicWriteFile> {
    // Renaming onto a link would cut it.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    std::fs::create_dir_all(target.parent().unwrap_or(&target))?;
    AtomicWriteFile::open(target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result.json");
        write_text(&path, "old").unwrap();
        let outcome: Result<()> = write_with(&path, |out| {
            out.write_all(b"half").unwrap();
            Err(Error::invalid("interrupted"))
        });
        assert!(outcome.is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
