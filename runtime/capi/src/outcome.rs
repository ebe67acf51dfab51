//! `dxtab_result`: the output and the diagnostics, in the form in which C reads them.

use std::ffi::{CString, c_char};
use std::panic::{UnwindSafe, catch_unwind};
use std::sync::OnceLock;

use dxtab_codegen::Tables;
use dxtab_runtime::inspect::summarize;
use dxtab_runtime::lower::{Error, Lowered};
use dxtab_runtime::{Diagnostic, Table};

use crate::summary::RawSummary;

/// The `DXTAB_STATUS_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum Status {
    Ok,
    Refused,
    BadArgument,
    Bug,
}

/// `dxtab_diagnostic`
#[repr(C)]
pub(crate) struct RawDiagnostic {
    severity: u32,
    line: u32,
    column: u32,
    file: *const c_char,
    message: *const c_char,
    text: *const c_char,
}

/// A diagnostic, with the texts that it points to.
pub(crate) struct OwnedDiagnostic {
    pub raw: RawDiagnostic,
    _texts: [Vec<u8>; 3],
}

impl From<&Diagnostic> for OwnedDiagnostic {
    fn from(diagnostic: &Diagnostic) -> Self {
        let place = diagnostic.labels.first();
        let (file, line, column) = place.map_or(("", 0, 0), |at| (&at.file, at.line, at.column));
        // A message may quote a zero byte of the input, which would end it early.
        let texts = [file, &diagnostic.message, &diagnostic.to_string()].map(|text| {
            CString::new(text.replace('\0', "\\00")).unwrap_or_default().into_bytes_with_nul()
        });
        let [file, message, text] = texts.each_ref().map(|text| text.as_ptr().cast());
        let severity = (!diagnostic.is_error()).into();
        Self { raw: RawDiagnostic { severity, line, column, file, message, text }, _texts: texts }
    }
}

/// `dxtab_result`
pub(crate) struct Outcome {
    pub status: Status,
    /// With a zero byte after it.
    pub output: Option<Vec<u8>>,
    pub diagnostics: Vec<OwnedDiagnostic>,
    /// What `dxtab_load_tables` has loaded.
    pub table: Option<Table>,
    summary: OnceLock<RawSummary>,
}

impl Outcome {
    /// What `work` returns, or a report of its panic.
    pub(crate) fn guarded(work: impl FnOnce() -> Self + UnwindSafe) -> Self {
        catch_unwind(work).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            Self::new(Status::Bug, &[Diagnostic::error(format!("this is a bug in dxtab: {text}"))])
        })
    }

    /// Empty unless the output is a container. It is read when it is first asked for.
    pub(crate) fn summary(&self) -> &RawSummary {
        self.summary.get_or_init(|| {
            let output = self.output.as_deref().unwrap_or_default();
            let summary = catch_unwind(|| summarize("<output>", output).ok());
            summary.ok().flatten().map(RawSummary::from).unwrap_or_default()
        })
    }

    pub(crate) fn bad_argument(message: &str) -> Self {
        Self::new(Status::BadArgument, &[Diagnostic::error(message)])
    }

    fn new(status: Status, diagnostics: &[Diagnostic]) -> Self {
        Self {
            status,
            output: None,
            diagnostics: diagnostics.iter().map(Into::into).collect(),
            table: None,
            summary: OnceLock::new(),
        }
    }
}

impl From<Result<Lowered, Error>> for Outcome {
    fn from(result: Result<Lowered, Error>) -> Self {
        match result {
            Ok(Lowered { mut output, warnings, .. }) => {
                output.push(0);
                Self { output: Some(output), ..Self::new(Status::Ok, &warnings) }
            }
            Err(error) => Self::new(Status::Refused, error.diagnostics()),
        }
    }
}

impl From<Result<Tables, dxtab_codegen::Error>> for Outcome {
    fn from(result: Result<Tables, dxtab_codegen::Error>) -> Self {
        match result {
            Ok(tables) => Self {
                table: Some(tables.table().clone()),
                ..Self::new(Status::Ok, &tables.warnings())
            },
            Err(error) => Self::new(Status::Refused, error.diagnostics()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_status() {
        let outcome = Outcome::guarded(|| panic!("index {} is\0wrong", 7));
        assert_eq!(outcome.status, Status::Bug);
        assert_eq!(
            outcome.diagnostics[0]._texts[1],
            b"this is a bug in dxtab: index 7 is\\00wrong\0"
        );
    }
}
