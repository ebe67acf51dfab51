//! The entries of HLSL's library.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Entries, Word, Words, stages_schema, version_schema};

/// One form of a function or a method of HLSL's library.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FunctionEntry {
    /// What it does, in a line.
    pub doc: Option<String>,
    /// For a method: the objects that have it, by their names or by sets of resources.
    pub on: Option<Words>,
    /// Template parameters in HLSL, for a signature that `T` cannot express: `class E, int N`.
    pub template: Option<Word>,
    /// Operands and result in HLSL's types: `(x: T, lane: uint = 0) -> Like<T, bool>`.
    pub sig: Word,
    /// The element types of `T`. An argument of another type converts to the first.
    #[serde(default)]
    pub overloads: Entries<Words>,
    /// HLSL statements, of which the last is the result. `llvm.NAME<R>(..)` calls a rule.
    pub body: Option<Word>,
    /// In place of `body`: the builtin of clang's that this is another name for.
    pub alias: Option<Word>,
    /// The first DXIL version with it.
    #[schemars(default, schema_with = "version_schema")]
    pub since: Option<Word>,
    /// The stages that may call it. Default: all.
    #[schemars(default, schema_with = "stages_schema")]
    pub stages: Option<Words>,
}

/// A type of HLSL's library that has methods.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ObjectEntry {
    /// What it is, in a line.
    pub doc: Option<String>,
    /// For a resource: its kind.
    pub kind: Option<Word>,
    /// The class of its register. Default: the kind's first.
    pub class: Option<Word>,
    /// Pixels access it in the order of their triangles.
    #[serde(default)]
    pub rasterizer_ordered: bool,
    /// For an object that is no resource: its template parameters, in HLSL.
    pub template: Option<Word>,
    /// For an object that is no resource: its fields, in HLSL.
    pub fields: Option<Word>,
}

/// Structs and constants of HLSL's library.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DeclarationEntry {
    /// What they are for, in a line.
    pub doc: Option<String>,
    /// The declarations, in HLSL.
    pub text: Word,
}
