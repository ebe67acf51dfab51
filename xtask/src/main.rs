//! Maintenance tasks. They do not depend on `dxtab-runtime`, so they build while its generated
//! code is broken.

mod bench;
mod generate;
mod install_c;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use dxtab_codegen::{Diagnostic, report};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Render every committed output from ops.toml and builtins.toml
    Gen {
        /// Write nothing, and fail if a file is stale
        #[arg(long)]
        check: bool,
    },
    /// Build the C libraries, and install them with their headers and package files
    InstallC {
        /// The folder that gets `include` and `lib`
        prefix: PathBuf,
        /// Cargo's profile for the build
        #[arg(long, default_value = "release")]
        profile: String,
    },
    /// Measure dxtab beside LLVM 22's tools, and at ten times the size
    Bench {
        /// Measure this program, and build none
        #[arg(long, value_name = "PATH")]
        dxtab: Option<PathBuf>,
        /// How often the longest jobs run; short ones run more often
        #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
        rounds: u8,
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
        Task::InstallC { prefix, profile } => install_c::run(&root(), &prefix, &profile)
            .map_err(|error| vec![Diagnostic::error(error.to_string())]),
        Task::Bench { dxtab, rounds } => bench::run(&root(), dxtab, rounds.into())
            .map_err(|error| vec![Diagnostic::error(error.to_string())]),
    };
    if let Err(errors) = outcome {
        anstream::eprint!("{}", report::render_all(&errors, true));
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
