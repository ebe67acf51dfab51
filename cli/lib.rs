//! The `dxtab` command, and the work that only it needs.
//!
//! This is a library only so that tests and fuzz targets can call parts of the command. It has no
//! stable interface: programs should use `dxtab-runtime` and `dxtab-codegen`.

#![doc(hidden)]

mod commands;
mod compile;
mod depfile;
mod diff;
pub mod explain;
mod files;
pub mod import;
mod io;
mod messages;
mod tables;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::messages::{Format, Reporter};

/// One table for every DXIL op: generates Rust, C and HLSL from it, and lowers LLVM IR with it.
#[derive(Debug, Parser)]
#[command(name = "dxtab", bin_name = "dxtab", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// How errors and warnings are written to standard error
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human", display_order = 90)]
    message_format: Format,
}

const AFTER_HELP: &str = "\
Examples:
  dxtab lower shader.ll -o lowered.ll
  dxtab explain Countbits
  dxtab help lower

Exit status: 0 done, 1 the input was refused, 2 bad usage.";

/// Runs the command with the arguments of this process.
pub fn run() -> ExitCode {
    // Windows shells leave `*.ll` for the program to expand.
    match Arguments::try_parse_from(commands::respell(wild::args_os())) {
        Ok(arguments) => {
            let reporter = Reporter::new(arguments.message_format);
            reporter.finish(arguments.command.run(reporter))
        }
        Err(error) => messages::finish_parsing(&error),
    }
}
