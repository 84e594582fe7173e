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
    use std::path::Path;

    use super::*;
    use crate::check::{Cases, Sides};

    #[test]
    fn a_false_claim_fails_its_test_with_the_sides_and_a_file_to_replay() {
        let three_is_at_most = |bound: f64| {
            let cases = Cases::listed(|_| Ok(vec![3.0]));
            run(&Claim::new("demo", "", cases.inequality(move |&x| Ok(Sides::new(x, bound)))))
        };
        assert!(three_is_at_most(4.0).is_ok());
        let failure = three_is_at_most(2.0).unwrap_err();
        let (text, path) = failure.message().unwrap().split_once("banditcheck replay ").unwrap();
        std::fs::remove_file(path).unwrap();
        std::fs::remove_dir(Path::new(path).parent().unwrap()).unwrap();
        assert!(text.contains("left side:  3\nright side: 2\n"), "{text}");
    }
}
