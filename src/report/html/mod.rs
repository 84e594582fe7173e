//! A page as one offline HTML file.

use std::path::Path;

use super::Page;
use crate::{Error, Result};

impl Page {
    /// Writes the page to `index.html` in the folder.
    pub fn write_report(&self, _folder: &Path) -> Result<()> {
        Err(Error::invalid("this build cannot write reports"))
    }
}
