//! The `dxtab` command.

fn main() -> std::process::ExitCode {
    dxtab::run()
}
