//! `dxtab_result`: the output and the diagnostics, in the form in which C reads them.

use std::ffi::c_char;
use std::panic::{UnwindSafe, catch_unwind};
use std::sync::OnceLock;

use dxtab_codegen::Tables;
use dxtab_runtime::inspect::summarize;
use dxtab_runtime::lower::{Error, Lowered};
use dxtab_runtime::{Diagnostic, Table};

use crate::summary::RawSummary;
use crate::text::CText;

/// The `DXTAB_SEVERITY_` constants.
const SEVERITY_ERROR: u32 = 0;
const SEVERITY_WARNING: u32 = 1;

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
    _texts: [CText; 3],
}

impl From<&Diagnostic> for OwnedDiagnostic {
    fn from(diagnostic: &Diagnostic) -> Self {
        let label = diagnostic.labels.first();
        let file = CText::new(label.map_or("", |label| &label.file));
        let message = CText::new(&diagnostic.message);
        let text = CText::new(&diagnostic.to_string());
        let raw = RawDiagnostic {
            severity: if diagnostic.is_error() { SEVERITY_ERROR } else { SEVERITY_WARNING },
            line: label.map_or(0, |label| label.line),
            column: label.map_or(0, |label| label.column),
            file: file.as_ptr(),
            message: message.as_ptr(),
            text: text.as_ptr(),
        };
        Self { raw, _texts: [file, message, text] }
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
    pub(crate) fn catch_panic(work: impl FnOnce() -> Self + UnwindSafe) -> Self {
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
            match catch_unwind(|| summarize("<output>", output).ok()) {
                Ok(Some(summary)) => summary.into(),
                Ok(None) | Err(_) => RawSummary::default(),
            }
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
        let outcome = Outcome::catch_panic(|| panic!("index {} is\0wrong", 7));
        assert_eq!(outcome.status, Status::Bug);
        // SAFETY: the outcome owns the text.
        let message = unsafe { std::ffi::CStr::from_ptr(outcome.diagnostics[0].raw.message) };
        assert_eq!(message, c"this is a bug in dxtab: index 7 is\\00wrong");
    }
}
