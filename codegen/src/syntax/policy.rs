//! The entries of `[target.*]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Entries, Located, Word, Words};

/// A target's library-call policy. A later table may add functions to it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TargetEntry {
    /// The policy, in a line.
    pub doc: Option<String>,
    /// The C library functions that the target lacks, by header.
    #[serde(default)]
    pub missing: Entries<HeaderEntry>,
    /// The OpenCL functions of the target's library that have a `native_` form, by name.
    #[serde(default)]
    pub native: Entries<NativeEntry>,
}

/// The functions of one header.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HeaderEntry {
    /// Each function also exists with each of these after its name, as `cos` has `cosf`.
    #[serde(default)]
    pub suffixes: Vec<Word>,
    /// The functions whose work no intrinsic does.
    #[serde(default)]
    pub functions: Vec<Word>,
    /// The other functions, each with the intrinsic to use instead, without `llvm.`.
    #[serde(default)]
    pub instead: Entries<Word>,
}

/// What replaces a function under `--use-native`. It has exactly one of `call` and `split`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NativeEntry {
    /// The function to call instead, which has the same signature.
    pub call: Option<Word>,
    /// Two other functions of this list. The native form of the first gives the result, and that
    /// of the second gives what is stored through a last operand.
    pub split: Option<Words>,
    /// How many floats, or vectors of floats, it takes. Default: 1.
    #[schemars(range(min = 1, max = NativeEntry::MAX_OPERANDS))]
    pub operands: Option<Located<i64>>,
}

impl NativeEntry {
    pub const MAX_OPERANDS: u8 = 4;
}
