//! `dxtab render`

use std::path::PathBuf;

use crate::depfile::Depfile;
use crate::io::{Destination, check_not_inputs};
use crate::messages::Outcome;
use crate::tables::TableArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab render ops.py.tera -o ops.py
  dxtab render ops.md.tera --extend my-ops.toml -o ops.md --depfile ops.md.d")]
pub struct Render {
    /// A tera template. Its variables are the fields of `dxtab emit json`
    template: PathBuf,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    depfile: Depfile,

    #[command(flatten)]
    tables: TableArgs,
}

impl Render {
    pub fn run(self) -> Outcome {
        let rendering = self.tables.load()?.render_template(&self.template)?;
        let inputs = rendering.files.iter().map(PathBuf::as_path).chain(self.tables.paths());
        check_not_inputs(self.destination.file(), inputs.clone())?;
        self.depfile.write_beside(&self.destination, &rendering.text, inputs)
    }
}
