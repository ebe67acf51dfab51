//! Runs the program that reads a file which dxtab cannot read itself.

use std::path::Path;
use std::process::{Command, Stdio};

use dxtab_table::Diagnostic;

use super::Result;

/// The most lines of a program's standard error that a diagnostic repeats.
const MAX_QUOTED_LINES: usize = 30;

/// What a program that succeeded has printed.
pub(super) struct Output {
    pub stdout: Vec<u8>,
    /// Its standard error, if it wrote to that.
    pub warning: Option<Diagnostic>,
}

/// Runs `command`, which reads `file`.
pub(super) fn run(command: &mut Command, file: &Path) -> Result<Output> {
    let output = command.stdin(Stdio::null()).output();
    let program = command.get_program().display();
    let output =
        output.map_err(|error| Diagnostic::error(format!("cannot run `{program}`: {error}")))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        let message = format!("`{program}` refused `{}` ({})", file.display(), output.status);
        return Err(quote(Diagnostic::error(message), &stderr));
    }
    let mut warning = None;
    if !stderr.trim().is_empty() {
        let message = format!("`{program}` warned of `{}`", file.display());
        warning = Some(quote(Diagnostic::warning(message), &stderr));
    }
    Ok(Output { stdout: output.stdout, warning })
}

fn quote(mut diagnostic: Diagnostic, stderr: &str) -> Diagnostic {
    for line in stderr.lines().take(MAX_QUOTED_LINES) {
        diagnostic = diagnostic.note(line);
    }
    diagnostic
}
