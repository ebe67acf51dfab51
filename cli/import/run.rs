//! Runs `llvm-tblgen` to get the records of a `.td` file.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use dxtab_table::Diagnostic;

use super::records::Read;

const PROGRAM: &str = "llvm-tblgen";

/// How to run `llvm-tblgen`.
#[derive(Clone, Debug, Default)]
pub struct TableGen {
    /// The program. Without it, the newest on the `PATH`.
    pub program: Option<PathBuf>,
    /// Its `-I` folders.
    pub include_dirs: Vec<PathBuf>,
    /// Its `-D` macros.
    pub macros: Vec<String>,
}

impl TableGen {
    /// The records of `file` as JSON, and what TableGen warned of.
    pub(super) fn dump(&self, file: &Path) -> Read<(Vec<u8>, Option<Diagnostic>)> {
        let program = self.program.clone().or_else(find).ok_or_else(|| {
            Diagnostic::error(format!("reading a `.td` file needs `{PROGRAM}`"))
                .note(format!("neither `{PROGRAM}` nor a `{PROGRAM}-N` is on the PATH"))
                .help("name it with `--tblgen`, or import the output of its `--dump-json`")
        })?;
        let mut command = Command::new(&program);
        command.arg("--dump-json").args(self.macros.iter().map(|name| format!("-D{name}")));
        // LLVM's build adds the file's own folder and LLVM's headers, so `.td` files count on them.
        let beside = file.parent().filter(|dir| !dir.as_os_str().is_empty()).map(PathBuf::from);
        for dir in self.include_dirs.iter().cloned().chain(beside).chain(headers(&program)) {
            command.arg("-I").arg(dir);
        }
        super::program::run(command.arg("--").arg(file), file)
    }
}

/// The newest of `llvm-tblgen` and those that distributions name like `llvm-tblgen-22`.
fn find() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let files = env::split_paths(&path).flat_map(|dir| dir.read_dir()).flatten().flatten();
    let versioned = files.filter_map(|file| {
        let name = file.file_name().into_string().ok()?;
        let stem = name.strip_suffix(env::consts::EXE_SUFFIX)?;
        let version = numbers(stem.strip_prefix(PROGRAM)?.strip_prefix('-')?)?;
        Some((version, which::which(name).ok()?))
    });
    let plain = which::which(PROGRAM).ok().map(|it| (version_of(&it).unwrap_or_default(), it));
    versioned.chain(plain).max().map(|(_, program)| program)
}

fn numbers(version: &str) -> Option<Vec<u32>> {
    version.split('.').map(|part| part.parse().ok()).collect()
}

/// What follows "LLVM version" in the answer to `--version`.
fn version_of(program: &Path) -> Option<Vec<u32>> {
    let output = Command::new(program).arg("--version").stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let (_, rest) = text.split_once("LLVM version ")?;
    numbers(rest.split(|it: char| !it.is_ascii_digit() && it != '.').next()?)
}

/// The `include` folder of the installation that `program` belongs to.
fn headers(program: &Path) -> Option<PathBuf> {
    // Under the `\\?\` that std would give on Windows, the `/` of an `include` is no separator.
    let program = dunce::canonicalize(which::which(program).ok()?).ok()?;
    Some(program.parent()?.parent()?.join("include")).filter(|dir| dir.join("llvm").is_dir())
}
