//! What a table says only for clang's builtin tables.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Entries, OneOrMany, Word, Words};

/// What only clang's generated files need.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ClangSection {
    /// Types for prototypes, each with its letters in clang's type strings.
    pub types: Entries<Word>,
    /// Attributes, each with its letters in clang's attribute strings.
    pub attributes: Entries<Word>,
    /// By HLSL function: the groups of overloads that clang's own header declares.
    pub hlsl: Entries<OneOrMany<OverloadsEntry>>,
}

/// Overloads of an HLSL function. It has one of `builtin`, `detail` and `body`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct OverloadsEntry {
    /// The comment above them.
    pub doc: Option<String>,
    /// The builtin that they stand for.
    pub builtin: Option<Word>,
    /// The function in the header's `__detail` that they pass their arguments to.
    pub detail: Option<Word>,
    /// The statements of their body.
    pub body: Option<String>,
    /// As in `(x: T, n: uint) -> boolN`. `Elem<T>` is the element of `T`, and `N` its shape.
    pub sig: Word,
    /// The elements of `T`: HLSL's scalar types, or `floats`, `signed` and `unsigned`.
    #[serde(default)]
    pub types: Vec<Word>,
    /// The shapes of `T`: `scalar`, `vectors`, `matrices`, or sizes such as `3` and `4x4`.
    /// Default: the first two.
    pub shapes: Option<Vec<Word>>,
    /// The first DXIL version that has them. Without it, they have no attribute for that.
    pub since: Option<Word>,
    /// They have the attribute `convergent`.
    #[serde(default)]
    pub convergent: bool,
    /// Their body is `constexpr`.
    #[serde(default)]
    pub constexpr: bool,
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
