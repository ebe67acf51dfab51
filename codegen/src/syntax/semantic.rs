//! The entries of `[semantic.*]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Entries, Located, Word, Words};

/// What an input or output with one semantic may be, and where it may appear.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SemanticEntry {
    /// What it means, in a line.
    pub doc: Option<String>,
    /// Its usual spelling, which starts with `SV_`. Only the user's own semantics have none.
    pub hlsl: Option<Word>,
    /// The first DXIL version that has it. Default: "1.0".
    pub since: Option<Word>,
    /// The values of `ComponentType` that an element may have. Default: all.
    #[serde(default)]
    pub types: Vec<Word>,
    /// The columns that an element must have. Default: from 1 to 4.
    pub columns: Option<Located<u8>>,
    /// The op that reads it where it is `shadow` or `not_in_signature`.
    pub op: Option<Word>,
    /// Its number in a container's signature parts. Default: 0.
    pub part_value: Option<u32>,
    /// That number for each row, by the value of `TessellatorDomain`, if it depends on those.
    #[serde(default)]
    pub part_values: Entries<Vec<u32>>,
    /// The signature points at which it may appear, by how it is interpreted there.
    pub at: Entries<Words>,
    /// The signature points at which it sets a value of `ShaderFlag`, by that value.
    #[serde(default)]
    pub shader_flags: Entries<Words>,
}
