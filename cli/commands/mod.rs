//! The commands. Each module has its arguments, its help and a `run`.

mod completions;
mod lower;

use crate::messages::{Outcome, Reporter};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Lower(lower::Lower),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, reporter: Reporter) -> Outcome {
        match self {
            Self::Lower(command) => command.run(reporter),
            Self::Completions(command) => command.run(),
        }
    }
}
