//! `dxtab completions`

use clap::CommandFactory;

use crate::messages::Outcome;
use crate::{Arguments, io};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab completions bash > ~/.local/share/bash-completion/completions/dxtab
  dxtab completions powershell >> $PROFILE")]
pub struct Completions {
    /// The shell that will run the script
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        // Through a buffer, because clap_complete panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "dxtab", &mut script);
        Ok(io::print(script)?)
    }
}
