//! `reproduce`.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Args, Subcommand};

use super::context::{Context, Exit};
use super::instance_args::ReadingArgs;
use crate::Result;
use crate::experiments::{self, Experiment, Setup};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Run one of the papers' experiments, and set our figures beside theirs
    Reproduce(Arguments),
}

#[derive(Args)]
pub(super) struct Arguments {
    /// The experiment
    #[arg(value_parser = names())]
    name: String,
    /// An SVMlight, CSV or TSV file for ghosh-ranking [default: generated data]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Run at a small size, for a first look
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    reading: ReadingArgs,
}

fn names() -> PossibleValuesParser {
    let named =
        |experiment: Experiment| PossibleValue::new(experiment.id()).help(experiment.summary());
    PossibleValuesParser::new(experiments::builtin().into_iter().map(named).chain(["all".into()]))
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let Self::Reproduce(Arguments { name, data, quick, reading }) = self;
        let mut chosen = experiments::builtin();
        chosen.retain(|experiment| name == "all" || name == experiment.id());
        let setup =
            Setup::new().seed(context.options.seed).quick(quick).reading(reading.options(context));
        context
            .emit(&experiments::reproduce(&chosen, &data.into_iter().fold(setup, Setup::data))?)?;
        Ok(Exit::AsExpected)
    }
}
