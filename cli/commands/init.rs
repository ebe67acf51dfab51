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
        let mut errors = Vec::new();
        for (name, _) in BUILT_IN {
            if exists(name) {
                let path = self.folder.join(name);
                let error = Diagnostic::error(format!("`{}` already exists", path.display()));
                errors
                    .push(error.help("move it away, or name another folder; nothing was written"));
            }
        }
        if !errors.is_empty() {
            return Err(errors.into());
        }

        files::create_folder(&self.folder)?;
        let mut batch = files::Batch::of_new_files();
        for (name, text) in BUILT_IN {
            batch.add(&self.folder.join(name), text)?;
        }
        if !exists(SCHEMA_FILE) {
            let schema = tables::loader([]).load()?.emit(Output::Schema)?;
            batch.add(&self.folder.join(SCHEMA_FILE), schema)?;
        }
        reporter.tell_written(&batch.commit()?)
    }
}
