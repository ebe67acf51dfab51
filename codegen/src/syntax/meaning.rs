//! The entries that say what something computes.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Located, Overloads, Word};

/// What an intrinsic does. Its `means` holds for each `from` of that name, and for each rule that
/// has none of its own.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct IntrinsicEntry {
    /// What the intrinsic does, in a line.
    pub doc: Option<String>,
    /// The intrinsic's operands and result: `(x: T, y: T) -> T`.
    pub sig: Option<Word>,
    /// The types, or vector lengths, that each variable of `sig` stands for.
    #[serde(default)]
    pub overloads: Overloads,
    /// The formula that defines the result.
    pub means: Option<Word>,
    /// Calls with their results: `"ctpop(7u32) == 3"`.
    #[serde(default)]
    pub examples: Vec<Word>,
}

/// How far a float may be from the exact result: the sum of both parts.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ToleranceEntry {
    /// A plain distance. Default: 0.
    pub absolute: Option<Located<f64>>,
    /// Units in the last place of the exact result. Default: 0.
    pub ulps: Option<Located<f64>>,
}
