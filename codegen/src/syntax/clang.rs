//! What a table says only for clang's builtin tables.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Entries, Word, Words};

/// Words for builtins that are newer in clang than in dxtab.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ClangSection {
    /// Types for prototypes, each with its letters in clang's type strings.
    pub types: Entries<Word>,
    /// Attributes, each with its letters in clang's attribute strings.
    pub attributes: Entries<Word>,
}

/// Makes one builtin for each type. It has either `suffixes` or `prefixes`, one for each type.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TemplateEntry {
    /// What `T` stands for in the prototype.
    pub types: Words,
    /// What each type adds to the end of a spelling.
    pub suffixes: Option<Words>,
    /// What each type adds to the start of a spelling.
    pub prefixes: Option<Words>,
}
