//! The languages that call builtins.

use core::fmt;

/// The language of the code that makes a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// HLSL, in which any scalar or long enough vector converts to an operand of a fixed type.
    #[default]
    Hlsl,
    /// C or C++, in which vectors do not convert.
    C,
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hlsl => "HLSL",
            Self::C => "C",
        })
    }
}
