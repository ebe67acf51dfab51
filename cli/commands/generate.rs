//! `dxtab gen`

use std::path::{Path, PathBuf};

use dxtab_codegen::GeneratedFile;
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
        let rendered = self.tables.load()?.files()?;
        let paths: Vec<_> = rendered.iter().map(|file| self.out_dir.join(&file.path)).collect();
        let paths: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
        if self.check {
            return check_current(&paths, &rendered);
        }
        check_not_inputs(paths.iter().copied(), self.tables.paths())?;
        let mut batch = files::Batch::default();
        for (path, file) in paths.iter().zip(&rendered) {
            files::create_folder(path.parent().unwrap_or(&self.out_dir))?;
            batch.add(path, &file.text)?;
        }
        self.depfile.stage(&mut batch, &paths, self.tables.paths())?;
        reporter.tell_written(&batch.commit()?)
    }
}

fn check_current(paths: &[&Path], rendered: &[GeneratedFile]) -> Outcome {
    let mut errors = Vec::new();
    for (path, file) in paths.iter().zip(rendered) {
        if !files::is_current(path, &file.text) {
            let state = if path.exists() { "stale" } else { "missing" };
            let error = Diagnostic::error(format!("`{}` is {state}", path.display()));
            errors.push(error.help("run the same command without `--check`"));
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
}
