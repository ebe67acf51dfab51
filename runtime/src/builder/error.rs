//! Why something could not be built.

use std::fmt;

use dxtab_table::Diagnostic;

use crate::sema;

/// Why something could not be built. The builder stays usable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Sema refused a call of a builtin.
    Builtin(sema::Error),
    /// Anything else, such as an op with no overload for its operands.
    Invalid(Diagnostic),
}

impl Error {
    /// An error with this message. A front end can end a closure with one of its own.
    pub fn new(message: impl Into<String>) -> Self {
        Self::Invalid(Diagnostic::error(message))
    }

    pub(super) fn invalid(error: crate::pass::Error) -> Self {
        Self::Invalid(error.into())
    }
}

impl From<sema::Error> for Error {
    fn from(error: sema::Error) -> Self {
        Self::Builtin(error)
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        match error {
            Error::Builtin(error) => error.into(),
            Error::Invalid(diagnostic) => diagnostic,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(error) => error.fmt(f),
            Self::Invalid(diagnostic) => {
                f.write_str(&diagnostic.message)?;
                if let Some(help) = &diagnostic.help {
                    write!(f, "; {help}")?;
                }
                Ok(())
            }
        }
    }
}

impl std::error::Error for Error {}
