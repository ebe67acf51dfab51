//! `dxtab inspect`

use std::path::PathBuf;

use dxtab_codegen::files::LARGEST_MODULE;
use dxtab_runtime::inspect;

use crate::io;
use crate::messages::Outcome;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab inspect shader.dxil --disassemble")]
pub struct Inspect {
    /// A DXIL container, or `-` for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,

    /// Print the module as text
    #[arg(long, required = true)]
    disassemble: bool,
}

impl Inspect {
    pub fn run(self) -> Outcome {
        let (name, bytes) = io::read_bytes(&self.input, LARGEST_MODULE)?;
        Ok(io::print(inspect::disassemble(&name, &bytes)?)?)
    }
}
