//! The arguments that name an instance and say how to read it.

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use crate::bandit::Instance;
use crate::{Result, store};

#[derive(Args)]
pub(super) struct InstanceArgs {
    /// A JSON, CSV, TSV or SVMlight file
    #[arg(value_name = "INSTANCE")]
    pub path: PathBuf,
}

impl InstanceArgs {
    pub fn load(&self, _context: &Context) -> Result<Instance> {
        store::load(&self.path)
    }
}
