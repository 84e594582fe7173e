//! The commands about claims.

use clap::Subcommand;

use super::context::{Context, Exit};
use crate::Result;

#[derive(Subcommand, Default)]
pub(super) enum Command {
    #[default]
    Verify,
}

impl Command {
    pub fn run(self, _context: &Context) -> Result<Exit> {
        Ok(Exit::Undecided)
    }
}
