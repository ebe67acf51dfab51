//! The commands. Each module has its arguments, its help and a `run`.

mod check;
mod completions;
mod diff;
mod emit;
mod explain;
mod generate;
mod import;
mod init;
mod lower;
mod sema;
mod tblgen;

pub use self::tblgen::respell;
use crate::messages::{Outcome, Reporter};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Lower(lower::Lower),
    Sema(sema::Sema),
    Explain(explain::Explain),
    Init(init::Init),
    Check(check::Check),
    Gen(generate::Generate),
    Emit(emit::Emit),
    Diff(diff::Diff),
    Import(import::Import),
    Tblgen(tblgen::Tblgen),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, reporter: Reporter) -> Outcome {
        match self {
            Self::Lower(command) => command.run(reporter),
            Self::Sema(command) => command.run(reporter),
            Self::Explain(command) => command.run(),
            Self::Init(command) => command.run(reporter),
            Self::Check(command) => command.run(reporter),
            Self::Gen(command) => command.run(reporter),
            Self::Emit(command) => command.run(),
            Self::Diff(command) => command.run(reporter),
            Self::Import(command) => command.run(reporter),
            Self::Tblgen(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
