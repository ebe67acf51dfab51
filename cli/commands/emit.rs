//! `dxtab emit`

use clap::builder::{PossibleValuesParser, TypedValueParser};
use dxtab_codegen::Output;

use crate::depfile::Depfile;
use crate::io::{Destination, check_not_inputs};
use crate::messages::Outcome;
use crate::tables::{LlvmRelease, TableArgs};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab emit html -o reference.html
  dxtab emit llvm-ops --llvm 23 -o DXILOperation.inc
  dxtab emit c-header --extend my-ops.toml -o dxtab.h")]
pub struct Emit {
    /// The output
    #[arg(value_parser = kinds())]
    kind: Output,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    depfile: Depfile,

    #[command(flatten)]
    llvm: LlvmRelease,

    #[command(flatten)]
    tables: TableArgs,
}

fn kinds() -> impl TypedValueParser<Value = Output> {
    let kinds = || Output::ALL.iter().copied();
    let names = PossibleValuesParser::new(kinds().map(Output::name));
    names.try_map(move |name| kinds().find(|kind| kind.name() == name).ok_or("unknown output"))
}

impl Emit {
    pub fn run(self) -> Outcome {
        check_not_inputs(self.destination.file(), self.tables.paths())?;
        let tables = self.tables.load_with(|loader| self.llvm.apply(loader))?;
        let text = tables.emit(self.kind)?;
        self.depfile.write_beside(&self.destination, &text, self.tables.paths())
    }
}
