//! `dxtab import`

use std::path::PathBuf;

use dxtab_runtime::TABLE;

use crate::files::LARGEST_MODULE;
use crate::import::{self, TableGen};
use crate::io::{Destination, check_not_inputs, read};
use crate::messages::{Outcome, Reporter};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab import llvm/lib/Target/DirectX/DXIL.td -I llvm/include -o DXIL.toml
  llvm-tblgen --dump-json -I clang/include BuiltinsX86.td | dxtab import - -o BuiltinsX86.toml
  dxtab import DirectXShaderCompiler/utils/hct/hctdb.py | dxtab diff ops.toml -")]
pub struct Import {
    /// A .td file, DXC's hctdb.py (which is run), or the output of `llvm-tblgen --dump-json`; `-`
    /// reads that from standard input
    #[arg(value_name = "RECORDS.json|FILE.td|hctdb.py")]
    input: PathBuf,

    #[command(flatten)]
    destination: Destination,

    /// For a .td file: look for included files in this folder
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,

    /// For a .td file: define this macro
    #[arg(short = 'D', value_name = "NAME")]
    macros: Vec<String>,

    /// For a .td file: the program to run [default: llvm-tblgen or llvm-tblgen-N on the PATH]
    #[arg(long, alias = "llvm-tblgen", value_name = "PROGRAM")]
    tblgen: Option<PathBuf>,

    /// For hctdb.py: the Python to run it with [default: python3, python or py on the PATH]
    #[arg(long, value_name = "PROGRAM")]
    python: Option<PathBuf>,
}

impl Import {
    pub fn run(self, reporter: Reporter) -> Outcome {
        let Self { input, destination, include_dirs, macros, tblgen, python } = self;
        check_not_inputs(destination.file(), [&*input])?;
        // A file for another program is read too, so that a missing one gets the usual message.
        let records = read(&input, LARGEST_MODULE)?;
        let ends_in = |name| input.extension().is_some_and(|end| end.eq_ignore_ascii_case(name));
        let imported = if ends_in("py") {
            import::from_hctdb(&input, python.as_deref(), &TABLE)
        } else if ends_in("td") {
            import::from_td(&input, &TableGen { program: tblgen, include_dirs, macros }, &TABLE)
        } else {
            import::from_json(&records.name, records.text.as_bytes(), &TABLE)
        }?;
        reporter.report(&imported.warnings);
        Ok(destination.write(imported.table)?)
    }
}
