//! The `banditcheck` command.

fn main() -> std::process::ExitCode {
    banditcheck::cli::main(banditcheck::catalog::Catalog::builtin())
}
