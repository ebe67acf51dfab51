//! Runs `llvm-tblgen` to get the records of a `.td` file.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use dxtab_table::Diagnostic;

use super::Result;
use super::program::{self, Output};

const PROGRAM: &str = "llvm-tblgen";

/// How to run `llvm-tblgen`.
#[derive(Clone, Debug, Default)]
pub struct TableGen {
    /// The program. Without it, the newest on the `PATH` is used.
    pub program: Option<PathBuf>,
    /// Its `-I` folders.
    pub include_dirs: Vec<PathBuf>,
    /// Its `-D` macros.
    pub macros: Vec<String>,
}

impl TableGen {
    /// Has TableGen print the records of `file` as JSON.
    pub(super) fn dump(&self, file: &Path) -> Result<Output> {
        let Some(program) = self.program.clone().or_else(find_newest) else {
            return Err(Diagnostic::error(format!("reading a `.td` file needs `{PROGRAM}`"))
                .note(format!("neither `{PROGRAM}` nor a `{PROGRAM}-N` is on the PATH"))
                .help("name it with `--tblgen`, or import the output of its `--dump-json`"));
        };
        // LLVM's build adds the file's own folder and LLVM's headers, so `.td` files count on them.
        let mut folders = self.include_dirs.clone();
        if let Some(folder) = file.parent()
            && !folder.as_os_str().is_empty()
        {
            folders.push(folder.into());
        }
        folders.extend(header_folder(&program));

        let mut command = Command::new(&program);
        command.arg("--dump-json");
        for name in &self.macros {
            command.arg(format!("-D{name}"));
        }
        for folder in folders {
            command.arg("-I").arg(folder);
        }
        command.arg("--").arg(file);
        program::run(&mut command, file)
    }
}

/// The newest of `llvm-tblgen` and those that distributions name like `llvm-tblgen-22`.
fn find_newest() -> Option<PathBuf> {
    let mut found = Vec::new();
    for folder in env::split_paths(&env::var_os("PATH")?) {
        let Ok(entries) = folder.read_dir() else { continue };
        for name in entries.flatten().map(|entry| entry.file_name()) {
            if let Some(version) = version_in_name(&name)
                && let Ok(program) = which::which(name)
            {
                found.push((version, program));
            }
        }
    }
    if let Ok(program) = which::which(PROGRAM) {
        found.push((reported_version(&program).unwrap_or_default(), program));
    }
    found.into_iter().max().map(|(_, program)| program)
}

fn version_in_name(file_name: &OsStr) -> Option<Vec<u32>> {
    let stem = file_name.to_str()?.strip_suffix(env::consts::EXE_SUFFIX)?;
    parse_version(stem.strip_prefix(PROGRAM)?.strip_prefix('-')?)
}

/// What follows "LLVM version" in the answer to `--version`.
fn reported_version(program: &Path) -> Option<Vec<u32>> {
    let output = Command::new(program).arg("--version").stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let (_, rest) = text.split_once("LLVM version ")?;
    parse_version(rest.split(|c: char| !c.is_ascii_digit() && c != '.').next()?)
}

fn parse_version(version: &str) -> Option<Vec<u32>> {
    version.split('.').map(|part| part.parse().ok()).collect()
}

/// The `include` folder of the installation that `program` belongs to.
fn header_folder(program: &Path) -> Option<PathBuf> {
    // On Windows, std would return a `\\?\` path, in which the `/` of an `include` is no separator.
    let program = dunce::canonicalize(which::which(program).ok()?).ok()?;
    let folder = program.parent()?.parent()?.join("include");
    folder.join("llvm").is_dir().then_some(folder)
}
