//! `simulate`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::context::{Context, Exit, warn};
use super::instance_args::InstanceArgs;
use super::policy_args::PolicyArgs;
use crate::Result;
use crate::sim::Simulator;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Play policies on an instance, and compare their regret
    Simulate(Arguments),
}

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    policies: PolicyArgs,
    /// The number of rounds in each run, such as 10000 or 1e4
    #[arg(long, value_name = "T", value_parser = count)]
    horizon: u64,
    /// The number of runs of each policy
    #[arg(long, value_name = "N", value_parser = count, default_value_t = Simulator::DEFAULT_RUNS)]
    runs: u64,
    /// Write the first run to this file, as CSV: round,arm,reward
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

/// A whole number, 1 or more, as people write large ones.
pub(super) fn count(text: &str) -> Result<u64, &'static str> {
    match text.trim().replace('_', "").parse::<f64>() {
        Ok(number) if number >= 1.0 && number.fract() == 0.0 => Ok(number as u64),
        _ => Err("write a whole number, 1 or more, such as 10000 or 1e4"),
    }
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let Self::Simulate(arguments) = self;
        let policies = arguments.policies.all(context)?;
        let instance = arguments.instance.load(context)?;
        let mut simulator = Simulator::new(&instance, arguments.horizon)
            .runs(arguments.runs)
            .seed(context.options.seed)
            .settings(arguments.policies.params());
        if let Some(path) = arguments.trace {
            if let [first, _, ..] = &policies[..] {
                warn(&format!("the trace is of the first policy only, {}", first.id()));
            }
            simulator = simulator.trace(path);
        }
        context.emit(&simulator.run(&policies)?)?;
        Ok(Exit::AsExpected)
    }
}
