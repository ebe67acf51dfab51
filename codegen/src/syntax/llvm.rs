//! The `[llvm]` section.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Entries, Located, Word};

/// What only LLVM's generated files need: the names and lists of its DirectX back end.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LlvmSection {
    /// The ops that LLVM has, each by the name or alias that LLVM uses. Default: all.
    pub ops: Option<Vec<Word>>,
    /// The intrinsics of ops' `from` that get a row. Default: all those of the `ops` beside it.
    pub intrinsics: Option<Vec<Word>>,
    /// The DXIL versions that LLVM knows. Default: those that dxtab knows.
    pub versions: Option<Vec<Word>>,
    /// Every stage, with `all_stages` and `removed`. Default: those of LLVM 21.
    pub stages: Option<Vec<Word>>,
    /// Every attribute. Default: `NoDuplicate`, `NoReturn`, `ReadNone` and `ReadOnly`.
    pub attributes: Option<Vec<Word>>,
    /// The kinds of operand in an intrinsic's row. Default: `I8`, `I32` and `Index`.
    pub selectors: Option<Vec<Word>>,
    /// Op classes that LLVM declares besides those of its ops.
    pub classes: Vec<Word>,
    /// The parameter types that LLVM's C++ names. Those that its ops use are added.
    pub types: Vec<Word>,
    /// The parameter type of each struct for which it is not the name and then `Ty`.
    pub structs: Entries<Word>,
    /// By op: where LLVM's rows differ from what the op's entry gives.
    #[serde(rename = "op")]
    pub overrides: Entries<LlvmOverride>,
    /// By intrinsic: how LLVM declares it, where its rules do not imply that.
    #[serde(rename = "intrinsic")]
    pub declarations: Entries<LlvmIntrinsic>,
}

/// An intrinsic's declaration. A type is one of LLVM's, such as `i32` or `anyfloat`; or `T0`,
/// `elem(T0)` or `shape(T0, i1)`, where `T0` is the first that starts with `any`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LlvmIntrinsic {
    /// The types of its results.
    pub results: Vec<Word>,
    /// The types of its operands.
    pub operands: Vec<Word>,
    /// Its properties, such as `IntrNoMem`.
    pub properties: Vec<Word>,
}

/// Each key replaces what the op's own entry would give.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LlvmOverride {
    /// LLVM's name for the op, if a table cannot have it as a name or an alias.
    pub name: Option<Word>,
    /// The result and then the operands, as parameter types: `["VoidTy", "Int32Ty"]`.
    pub signature: Option<Located<Vec<Word>>>,
    /// Rows of scalars, such as `f32`.
    pub overloads: Option<Vec<LlvmRow>>,
    /// Rows of LLVM's stages.
    pub stages: Option<Located<Vec<LlvmRow>>>,
    /// Rows of LLVM's attributes.
    pub attributes: Option<Vec<LlvmRow>>,
    /// The version of the op's one row of attributes, which it then has even if it is empty.
    pub attributes_since: Option<Word>,
    /// Rows for intrinsics. Those of the op's `from` that are not named here follow them.
    pub intrinsics: Vec<LlvmMapping>,
}

/// What holds from a version on.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LlvmRow {
    /// A DXIL version, as a string.
    pub since: Word,
    /// The types, stages or attributes.
    pub names: Vec<Word>,
}

/// An intrinsic that LLVM turns into the op.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LlvmMapping {
    /// Its name without `llvm.`.
    pub name: Word,
    /// The op's operands, such as `Index<0>` and `I8<3>`. Default: the intrinsic's own.
    #[serde(default)]
    pub operands: Vec<Word>,
}
