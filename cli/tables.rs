//! The tables that a command works with: the built-in ones, or those that its flags name.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use dxtab_codegen::{Loader, Tables};
use dxtab_runtime::TABLE;
use dxtab_table::{Diagnostic, Table, Target};

use crate::files::LARGEST_TABLE;
use crate::io::{self, Input};
use crate::messages::{Failure, Outcome};

/// The name and text of each table that [`TABLE`] was generated from.
pub const BUILT_IN: [(&str, &str); 2] = [
    ("ops.toml", include_str!("../ops.toml")),
    ("builtins.toml", include_str!("../builtins.toml")),
];

// The `--table` and `--extend` flags.
#[derive(Debug, clap::Args)]
pub struct TableArgs {
    /// Use this table instead of the built-in ones (repeatable)
    #[arg(long, value_name = "FILE", display_order = 80)]
    table: Vec<PathBuf>,

    /// Add this table to those in use (repeatable)
    #[arg(long, value_name = "FILE", display_order = 81)]
    extend: Vec<PathBuf>,
}

impl TableArgs {
    /// The files that the flags name, in the order in which they are loaded.
    pub fn paths(&self) -> impl Iterator<Item = &Path> + Clone {
        self.table.iter().chain(&self.extend).map(PathBuf::as_path)
    }

    pub fn are_built_in(&self) -> bool {
        self.paths().next().is_none()
    }

    /// The number of the first file that is to be checked. The built-in tables under `--extend`
    /// were checked when dxtab was built.
    pub fn first_own_file(&self) -> usize {
        if self.table.is_empty() && !self.extend.is_empty() { BUILT_IN.len() } else { 0 }
    }

    /// The text of every table in use.
    pub fn read(&self) -> Outcome<Vec<Input>> {
        let mut inputs = Vec::new();
        if self.table.is_empty() {
            inputs.extend(built_in());
        }
        inputs.extend(read_all(self.paths())?);
        Ok(inputs)
    }

    /// Checks the tables, to render outputs from them.
    pub fn load(&self) -> Outcome<Tables> {
        self.load_with(|loader| loader)
    }

    /// Checks the tables, and tries each rule with every case that could differ from another.
    pub fn load_exhaustively(&self) -> Outcome<Tables> {
        self.load_with(Loader::exhaustive)
    }

    pub fn load_with(
        &self,
        configure: impl FnOnce(Loader<'static>) -> Loader<'static>,
    ) -> Outcome<Tables> {
        let inputs = self.read()?;
        load(configure(loader(&inputs).released(&TABLE))).map_err(|mut errors| {
            if !self.table.is_empty() && loads_on_built_in_ops(&inputs) {
                let help = "`--table` replaces the built-in tables, and `--extend` adds to them";
                errors.push(Diagnostic::error("these tables need the built-in ops").help(help));
            }
            errors.into()
        })
    }

    /// The resolved table, and the text of its `hlsl.h`.
    pub fn resolved_with_library(&self) -> Outcome<(Cow<'static, Table>, Cow<'static, str>)> {
        if self.are_built_in() {
            return Ok((Cow::Borrowed(&TABLE), Cow::Borrowed(dxtab_runtime::HLSL_LIBRARY)));
        }
        let tables = self.load()?;
        let library = tables.emit(dxtab_codegen::Output::HlslLibrary)?;
        Ok((Cow::Owned(tables.table().clone()), Cow::Owned(library)))
    }

    /// The resolved table. The built-in one is static data, so no TOML is parsed for it.
    pub fn resolved(&self) -> Outcome<Cow<'static, Table>> {
        if self.are_built_in() {
            return Ok(Cow::Borrowed(&TABLE));
        }
        Ok(Cow::Owned(self.load()?.table().clone()))
    }
}

fn loads_on_built_in_ops(inputs: &[Input]) -> bool {
    let ops = built_in().next();
    load(loader(ops.iter().chain(inputs))).is_ok()
}

/// Reads `--triple`. That must wait for the tables, since they may declare later versions.
pub fn parse_triple(triple: &str, table: &Table) -> Outcome<Target> {
    Target::parse_up_to(triple, table.newest_version()).map_err(|error| {
        Failure::Usage(Diagnostic::error(format!("invalid value for `--triple`: {error}")))
    })
}

pub fn built_in() -> impl Iterator<Item = Input> {
    BUILT_IN
        .iter()
        .map(|(name, text)| Input { name: format!("<built-in {name}>"), text: text.to_string() })
}

/// Reads table files, and reports every one that cannot be read.
pub fn read_all<'a>(paths: impl Iterator<Item = &'a Path> + Clone) -> Outcome<Vec<Input>> {
    io::check_stdin_once(paths.clone())?;
    let mut inputs = Vec::new();
    let mut errors = Vec::new();
    for path in paths {
        match io::read(path, LARGEST_TABLE) {
            Ok(input) => inputs.push(input),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(inputs) } else { Err(Failure::Refused(errors)) }
}

pub fn load(loader: Loader<'_>) -> Result<Tables, Vec<Diagnostic>> {
    Ok(loader.load()?)
}

pub fn loader<'a>(inputs: impl IntoIterator<Item = &'a Input>) -> Loader<'static> {
    Loader::new().tables(inputs.into_iter().map(|input| (&*input.name, &*input.text)))
}

// The `--llvm` flag.
#[derive(Debug, clap::Args)]
pub struct LlvmRelease {
    /// The major release of LLVM that its outputs are for [default: 21]
    #[arg(long = "llvm", value_name = "N", value_parser = clap::value_parser!(u32).range(21..))]
    release: Option<u32>,
}

impl LlvmRelease {
    pub fn apply<'a>(&self, loader: Loader<'a>) -> Loader<'a> {
        match self.release {
            Some(release) => loader.llvm_release(release),
            None => loader,
        }
    }
}
