//! Runs the program that reads a file which dxtab cannot read itself.

use std::path::Path;
use std::process::{Command, Stdio};

use dxtab_table::Diagnostic;

use super::records::Read;

/// The most lines of a program's complaints that a message repeats.
const MOST_LINES: usize = 30;

/// What `command` prints about `file`, and what it warned of.
pub(super) fn run(command: &mut Command, file: &Path) -> Read<(Vec<u8>, Option<Diagnostic>)> {
    let output = command.stdin(Stdio::null()).output();
    let program = command.get_program().display();
    let output =
        output.map_err(|error| Diagnostic::error(format!("cannot run `{program}`: {error}")))?;
    let said = String::from_utf8_lossy(&output.stderr);
    let quoting = |diagnostic| said.lines().take(MOST_LINES).fold(diagnostic, Diagnostic::note);
    if !output.status.success() {
        let message = format!("`{program}` refused `{}` ({})", file.display(), output.status);
        return Err(quoting(Diagnostic::error(message)).into());
    }
    if said.trim().is_empty() {
        return Ok((output.stdout, None));
    }
    let warning = Diagnostic::warning(format!("`{program}` warned of `{}`", file.display()));
    Ok((output.stdout, Some(quoting(warning))))
}
