//! The entries of `[native.*]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Word;
use super::entries::memory_schema;

/// A lowering that the runtime does in Rust.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NativeLoweringEntry {
    /// What the lowering does, in a line.
    pub doc: Option<String>,
    /// The signatures that an intrinsic with this lowering may have. Default: any.
    #[serde(default)]
    pub sigs: Vec<Word>,
    /// What such an intrinsic may do to memory. Default: `any`.
    #[schemars(default, schema_with = "memory_schema")]
    pub memory: Option<Word>,
}
