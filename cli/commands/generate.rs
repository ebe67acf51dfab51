//! `dxtab gen`

use std::path::PathBuf;

use dxtab_table::Diagnostic;

use crate::depfile::Depfile;
use crate::files;
use crate::io::check_not_inputs;
use crate::messages::{Outcome, Reporter};
use crate::tables::TableArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab gen --out-dir generated --extend my-ops.toml
  dxtab gen --out-dir generated --extend my-ops.toml --check")]
pub struct Generate {
    /// The folder, which is created if need be
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,

    /// Write nothing, and fail if a file is missing or stale
    #[arg(long, conflicts_with = "depfile")]
    check: bool,

    #[command(flatten)]
    depfile: Depfile,

    #[command(flatten)]
    tables: TableArgs,
}

impl Generate {
    pub fn run(self, reporter: Reporter) -> Outcome {
        // The process ends next, so taking the tables apart would be wasted time.
        let rendered = std::mem::ManuallyDrop::new(self.tables.load()?).files()?;
        let outputs: Vec<_> =
            rendered.iter().map(|file| (self.out_dir.join(&file.path), &file.text)).collect();
        if self.check {
            let stale = outputs.iter().filter(|(path, text)| !files::is_current(path, text)).map(
                |(path, _)| {
                    let state = if path.exists() { "stale" } else { "missing" };
                    Diagnostic::error(format!("`{}` is {state}", path.display()))
                        .help("run the same command without `--check`")
                },
            );
            let stale: Vec<_> = stale.collect();
            return if stale.is_empty() { Ok(()) } else { Err(stale.into()) };
        }
        check_not_inputs(outputs.iter().map(|(path, _)| &**path), self.tables.paths())?;
        let mut batch = files::Batch::default();
        for (path, text) in &outputs {
            files::create_folder(path.parent().unwrap_or(&self.out_dir))?;
            batch.add(path, text)?;
        }
        let paths: Vec<_> = outputs.iter().map(|(path, _)| &**path).collect();
        self.depfile.stage(&mut batch, &paths, self.tables.paths())?;
        reporter.tell_written(&batch.commit()?)
    }
}
