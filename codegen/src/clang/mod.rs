//! The C side of builtins: what a `Builtins<Target>.inc` tells clang.

pub mod attribute;
pub(crate) mod derived;
pub(crate) mod overloads;
pub mod prototype;

use std::ops::Range;

/// One name that clang recognizes. An entry has one for each spelling and each type of its
/// template.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Declaration {
    /// Without `prefix`.
    pub name: String,
    /// What clang stores once for all the names that start with it.
    pub prefix: Option<String>,
    pub type_code: String,
    pub attribute_code: String,
    pub features: String,
    /// Its enumerator in `HeaderDesc`.
    pub header: Option<String>,
    pub languages: String,
    pub atomic: bool,
    /// A system header may define the name as a macro.
    pub undefine: bool,
}

impl Declaration {
    /// What `attribute_code` starts with, in this order, for a library's builtin and one in `std`.
    pub const LIBRARY: &'static str = "f";
    pub const IN_STD: &'static str = "z";

    pub fn is_library(&self) -> bool {
        self.attribute_code.starts_with(Self::LIBRARY)
    }

    pub fn is_in_std(&self) -> bool {
        self.attribute_code.trim_start_matches(Self::LIBRARY).starts_with(Self::IN_STD)
    }

    pub fn full_name(&self) -> String {
        [self.prefix.as_deref().unwrap_or_default(), &self.name].concat()
    }
}

/// An error inside one string of a table.
#[derive(Debug)]
pub struct ParseError {
    /// Bytes of the string's value.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl ParseError {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}
