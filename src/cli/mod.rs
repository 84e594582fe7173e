//! Arguments and exit codes. Everything a command does is a library call.

mod claims;
mod context;
mod definitions;
mod gating;
mod instance_args;
mod policy_args;
mod progress;
mod reproduce;
mod simulate;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::catalog::Catalog;
use crate::{Error, Result, limits, work};
use context::{Context, Exit, Options};

/// Puts the theory of misspecified linear bandits to the test. With no command, runs `verify`.
#[derive(Parser)]
#[command(name = "banditcheck", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    definitions: definitions::Files,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Claims(claims::Command),
    #[command(flatten)]
    Simulate(simulate::Command),
    #[command(flatten)]
    Definitions(definitions::Command),
    #[command(flatten)]
    Gating(gating::Command),
    #[command(flatten)]
    Reproduce(reproduce::Command),
}

/// Runs the command line of this process against a catalogue. Call it from your own `main` to get
/// every command with your claims, policies and definitions added.
pub fn main(catalog: Catalog) -> ExitCode {
    let exit = run(Arguments::parse(), catalog).unwrap_or_else(|error| {
        // With stderr gone there is nowhere left to complain, and the exit code still tells.
        let _ = writeln!(std::io::stderr(), "error: {error}");
        match error {
            Error::Policy(_) => Exit::PolicyFailed,
            _ => Exit::BadInput,
        }
    });
    ExitCode::from(exit as u8)
}

fn run(arguments: Arguments, catalog: Catalog) -> Result<Exit> {
    let Arguments { command, options, definitions } = arguments;
    let threads = options.threads.map_or(0, usize::from);
    limits::THREADS.check(threads as u64)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    work::show_progress(progress::bar);
    let context = Context { catalog: definitions.add_to(catalog)?, options };
    pool.map_err(Error::invalid)?.install(|| match command {
        None => claims::Command::default().run(&context),
        Some(Command::Claims(command)) => command.run(&context),
        Some(Command::Simulate(command)) => command.run(&context),
        Some(Command::Definitions(command)) => command.run(&context),
        Some(Command::Gating(command)) => command.run(&context),
        Some(Command::Reproduce(command)) => command.run(&context),
    })
}
