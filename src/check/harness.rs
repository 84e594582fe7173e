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

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::check::{Cases, Sides};

    const NAME: &str = "check::harness::tests::a_false_claim_fails_the_run_and_shows_its_witness";

    /// The harness reads its process's arguments, so this test starts itself again to run it.
    #[test]
    fn a_false_claim_fails_the_run_and_shows_its_witness() {
        if std::env::var_os("BANDITCHECK_INNER_TEST").is_some() {
            let three_is_at_most = |bound: f64| {
                let cases = Cases::listed(|_| Ok(vec![3.0]));
                run_tests([Claim::new(
                    NAME,
                    "",
                    cases.inequality(move |&x| Ok(Sides::new(x, bound))),
                )])
            };
            assert_eq!(three_is_at_most(4.0), ExitCode::SUCCESS);
            return assert_ne!(three_is_at_most(2.0), ExitCode::SUCCESS);
        }
        let folder = tempfile::tempdir().unwrap();
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args([NAME, "--nocapture"]).env("BANDITCHECK_INNER_TEST", "1");
        let output = again.env("TMPDIR", folder.path()).output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && text.contains("left side:  3\nright side: 2\n"),
            "{text}"
        );
    }
}
