//! The commands. Each module has its arguments, its help and a `run`.

mod completions;

use crate::messages::{Outcome, Reporter};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, reporter: Reporter) -> Outcome {
        match self {
            Self::Completions(command) => command.run(),
        }
    }
}
