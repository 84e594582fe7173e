//! One named test for each claim in the catalogue, with its control.

use banditcheck::catalog::Catalog;

fn main() -> std::process::ExitCode {
    banditcheck::check::run_tests(Catalog::builtin().claims().to_vec())
}
