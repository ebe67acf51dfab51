//! The error in reading binary data.

use std::fmt;

/// What is wrong with bitcode or with a part of a container, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ReadError {
    /// The bytes from the start of the bitcode or the part.
    pub offset: usize,
    pub message: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at byte {}, {}", self.offset, self.message)
    }
}
