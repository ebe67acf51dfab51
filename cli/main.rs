//! The `dxtab` command: arguments, files and printing. The work is done by the library crates.

mod commands;
mod compile;
mod depfile;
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

fn main() -> ExitCode {
    // Windows shells leave `*.ll` for the program to expand.
    match Arguments::try_parse_from(commands::respell(wild::args_os())) {
        Ok(arguments) => {
            let reporter = Reporter::new(arguments.message_format);
            reporter.finish(arguments.command.run(reporter))
        }
        Err(error) => messages::finish_parsing(&error),
    }
}
