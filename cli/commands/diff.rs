//! `dxtab diff`

use std::path::{Path, PathBuf};

use dxtab_codegen::Tables;
use dxtab_table::Diagnostic;

use crate::diff::Diff as Differences;
use crate::io::{self, Input};
use crate::messages::{Failure, Outcome, Reporter};
use crate::tables::{self, BUILT_IN, TableArgs};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Tables that are not complete in themselves are read on top of the built-in ones,
or on top of those that --table and --extend put in use.

Examples:
  dxtab diff released/ops.toml ops.toml
  git show HEAD:ops.toml | dxtab diff - ops.toml --json")]
pub struct Diff {
    /// The table that users have, or a folder with ops.toml and builtins.toml
    old: PathBuf,

    /// The table or folder that would replace it
    new: PathBuf,

    /// Print the differences as JSON, as `--message-format json` also does
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    tables: TableArgs,
}

impl Diff {
    pub fn run(self, reporter: Reporter) -> Outcome {
        io::check_stdin_once(self.tables.paths().chain([&*self.old, &*self.new]))?;
        let sides = [read_side(&self.old)?, read_side(&self.new)?];
        let [old, new] = if self.tables.are_built_in() {
            load_on_least_base(&sides)?
        } else {
            load_on(&self.tables.read()?, &sides)?
        };
        let differences = Differences::new(&old, &new);
        if self.json || reporter.is_json() {
            io::print(differences.to_json())?;
        } else {
            io::print_styled(&differences.to_text())?;
        }
        if differences.breaking_count() == 0 { Ok(()) } else { Err(Failure::Refused(Vec::new())) }
    }
}

/// Reads one table, or the tables in a folder.
fn read_side(path: &Path) -> Outcome<Vec<Input>> {
    let inside = BUILT_IN.iter().map(|(name, _)| path.join(name)).filter(|file| file.is_file());
    let mut paths: Vec<_> = inside.collect();
    if paths.is_empty() {
        paths.push(path.into());
    }
    tables::read_all(paths.iter().map(PathBuf::as_path))
}

/// Tries no base, then the built-in ops, then the builtins too. If none will do, the base that
/// gives the fewest errors is most likely the one that was meant.
fn load_on_least_base(sides: &[Vec<Input>; 2]) -> Result<[Tables; 2], Vec<Diagnostic>> {
    let built_in: Vec<_> = tables::built_in().collect();
    let mut failures = Vec::new();
    for count in 0..=built_in.len() {
        match load_on(&built_in[..count], sides) {
            Ok(loaded) => return Ok(loaded),
            Err(errors) => failures.push(errors),
        }
    }
    Err(failures.into_iter().min_by_key(Vec::len).unwrap_or_default())
}

/// A moved opcode is a difference to report, so it is not checked against the released ones.
fn load_on(base: &[Input], sides: &[Vec<Input>; 2]) -> Result<[Tables; 2], Vec<Diagnostic>> {
    let [old, new] =
        sides.each_ref().map(|side| tables::load(tables::loader(base.iter().chain(side))));
    match (old, new) {
        (Ok(old), Ok(new)) => Ok([old, new]),
        (Err(errors), Ok(_)) | (Ok(_), Err(errors)) => Err(errors),
        (Err(old), Err(new)) => Err([old, new].concat()),
    }
}
