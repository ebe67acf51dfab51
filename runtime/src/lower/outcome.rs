//! What lowering gives back.

use std::{fmt, io};

use dxtab_table::Diagnostic;

use crate::inspect::{Summary, summarize};

/// A lowered module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lowered {
    /// The module in the form that [`Options::emit`](super::Options::emit) asked for.
    pub output: Vec<u8>,
    /// What deserves attention, in the order of the input.
    pub warnings: Vec<Diagnostic>,
}

impl Lowered {
    /// The output as text; `None` for a container.
    pub fn text(&self) -> Option<&str> {
        if self.output.starts_with(b"DXBC") {
            return None;
        }
        str::from_utf8(&self.output).ok()
    }

    /// The bindings, signatures and required features of a container; `None` for text.
    pub fn summary(&self) -> Option<Summary> {
        summarize("<output>", &self.output).ok()
    }
}

/// Why there is no lowered module.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input was refused. These are its errors and warnings, in the order of the input.
    Refused(Vec<Diagnostic>),
    /// The output could not be written. Only [`lower_to`](super::lower_to) gives this.
    Io(io::Error),
}

impl Error {
    /// The errors and warnings about the input.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Self::Refused(diagnostics) => diagnostics,
            Self::Io(_) => &[],
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(diagnostics) => {
                let texts: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
                f.write_str(&texts.join("\n"))
            }
            Self::Io(error) => write!(f, "cannot write the output: {error}"),
        }
    }
}

impl std::error::Error for Error {}
