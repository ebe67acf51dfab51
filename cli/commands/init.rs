//! `dxtab init`

use std::path::PathBuf;

use dxtab_codegen::{Output, SCHEMA_FILE};
use dxtab_table::Diagnostic;

use crate::files;
use crate::messages::{Outcome, Reporter};
use crate::tables::{self, BUILT_IN};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  dxtab init tables
  dxtab check --table tables/ops.toml --table tables/builtins.toml")]
pub struct Init {
    /// The folder, which is created if need be. No file in it is overwritten
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

impl Init {
    pub fn run(self, reporter: Reporter) -> Outcome {
        let exists = |name: &str| self.folder.join(name).symlink_metadata().is_ok();
        let taken = BUILT_IN.iter().filter(|(name, _)| exists(name)).map(|(name, _)| {
            Diagnostic::error(format!("`{}` already exists", self.folder.join(name).display()))
                .help("move it away, or name another folder; nothing was written")
        });
        let taken: Vec<_> = taken.collect();
        if !taken.is_empty() {
            return Err(taken.into());
        }
        let schema = tables::loader([]).load()?.emit(Output::Schema)?;
        let schema = (!exists(SCHEMA_FILE)).then_some((SCHEMA_FILE, &*schema));
        files::create_folder(&self.folder)?;
        let mut batch = files::Batch::of_new_files();
        for (name, text) in BUILT_IN.into_iter().chain(schema) {
            batch.add(&self.folder.join(name), text)?;
        }
        reporter.tell_written(&batch.commit()?)
    }
}
