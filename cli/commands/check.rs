//! `dxtab check`

use std::path::PathBuf;

use dxtab_table::Diagnostic;

use crate::messages::{Failure, Outcome, Reporter};
use crate::tables::TableArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab check --table ops.toml --table builtins.toml
  dxtab check --extend my-ops.toml")]
pub struct Check {
    #[command(flatten)]
    tables: TableArgs,

    /// Files without a flag are an easy slip, so they are parsed in order to explain it.
    #[arg(hide = true)]
    bare_files: Vec<PathBuf>,
}

impl Check {
    pub fn run(self, reporter: Reporter) -> Outcome {
        if let Some(file) = self.bare_files.first() {
            let file = file.display();
            let help = format!(
                "`--extend {file}` adds it to the built-in tables, and `--table {file}` replaces them"
            );
            return Err(Failure::Usage(
                Diagnostic::error(format!("`{file}` needs a flag before it")).help(help),
            ));
        }
        let tables = self.tables.load_exhaustively()?;
        reporter.report(&tables.warnings());
        let table = tables.table();
        let diagnostics =
            dxtab_prover::check::check(table, tables.origins(), self.tables.first_own_file());
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(diagnostics.into());
        }
        reporter.report(&diagnostics);
        let ops = table.ops.len();
        let rules = table.rules.len();
        let builtins = table.builtins.len();
        // Scripts written for the first release look for these words.
        reporter.tell(&format!("no mistakes (ops: {ops}, rules: {rules}, builtins: {builtins})"))
    }
}
