//! Claims as named `cargo test` cases.

use std::fmt::Write;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};

use super::{Claim, Settings};

/// Runs one named test for each claim. Call it from the `main` of a test target that has
/// `harness = false`.
pub fn run_tests(claims: impl IntoIterator<Item = Claim>) -> ExitCode {
    let trial = |claim: Claim| Trial::test(claim.id().to_owned(), move || run(&claim));
    libtest_mimic::run(&Arguments::from_args(), claims.into_iter().map(trial).collect()).exit_code()
}

fn run(claim: &Claim) -> Result<(), Failed> {
    let finding = claim.verify(&Settings::default())?;
    let Some(mut message) = finding.problem else { return Ok(()) };
    if let Some(replay) = finding.evidence.witness {
        let [lhs, rhs] = [replay.lhs, replay.rhs].map(|side| side.unwrap_or(f64::NAN));
        let path = replay.witness.save_in(&tempfile::tempdir()?.keep())?;
        write!(
            message,
            "\nleft side:  {lhs}\nright side: {rhs}\nwitness:    {}",
            replay.witness.case
        )?;
        write!(message, "\nTo see it again: banditcheck replay {}", path.display())?;
    }
    Err(message.into())
}
