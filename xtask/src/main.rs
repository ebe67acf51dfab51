//! Maintenance tasks. They depend on `dxtab-codegen` alone, so they build while the generated
//! code is broken.

mod generate;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use dxtab_codegen::report;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Render every committed output from ops.toml and builtins.toml
    Gen {
        /// Write nothing, and fail if a file is stale
        #[arg(long)]
        check: bool,
    },
}

/// The workspace. Cargo names it at run time, so a copy that shares build output is not misled.
fn root() -> PathBuf {
    let package =
        std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&package).ancestors().nth(1).unwrap_or(Path::new(".")).into()
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Gen { check } => generate::run(&root(), check),
    };
    outcome.map_or_else(
        |errors| {
            anstream::eprint!("{}", report::render_all(&errors, true));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
