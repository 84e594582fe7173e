//! The commands about definitions.

use clap::Subcommand;

use super::context::{Context, Exit};
use crate::Result;

#[derive(Subcommand)]
pub(super) enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> Result<Exit> {
        match self {}
    }
}

/// Definitions that the user typed in TOML.
#[derive(clap::Args)]
pub(super) struct Files {}

impl Files {
    pub fn add_to(&self, catalog: crate::catalog::Catalog) -> Result<crate::catalog::Catalog> {
        Ok(catalog)
    }
}
