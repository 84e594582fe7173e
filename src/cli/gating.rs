//! `gate` and `attack`.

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
