//! The table format as it is written: serde types that keep the span of each value.
//!
//! [`parse_all`] turns the files into one [`File`] each. Names mean nothing yet, and signatures and
//! formulas are still strings; `resolve` gives them their meaning.
//!
//! The doc comments of these types become the descriptions in the JSON schema, so they speak to
//! the author of a table.

mod amend;
mod builtin;
mod clang;
mod condition;
mod depth;
mod entries;
mod library;
mod llvm;
mod meaning;
mod native;
mod parse;
mod policy;
mod recover;
mod resource;
mod semantic;
pub(crate) mod signature;
pub(crate) mod tokens;
mod wrappers;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

pub(crate) use builtin::{BuiltinEntry, Derive, TextOr};
pub(crate) use clang::*;
pub(crate) use condition::{RequirementEntry, ShaderFlagEntry, ShaderFlags};
pub(crate) use entries::*;
pub(crate) use library::{DeclarationEntry, FunctionEntry, ObjectEntry};
pub(crate) use llvm::*;
pub(crate) use meaning::{IntrinsicEntry, ToleranceEntry};
pub(crate) use native::NativeLoweringEntry;
pub(crate) use parse::parse_all;
pub(crate) use policy::{HeaderEntry, NativeEntry, TargetEntry};
pub(crate) use resource::{HandleEntry, ResourceEntry};
pub(crate) use semantic::SemanticEntry;
pub(crate) use wrappers::{Entries, Located, OneOrMany, map_schema};

/// The version of the table format that this release writes.
pub const FORMAT: u32 = 1;

/// Any string of a table, from a name to a formula, with its span.
pub(crate) type Word = Located<String>;
/// A list of strings. The list has a span of its own.
pub(crate) type Words = Located<Vec<Word>>;

/// A database of ops that `dxtab import` reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Database {
    /// DXC's `hctdb.py`.
    Dxc,
}

/// A dxtab table: DXIL ops, the rules that lower LLVM intrinsics to them, and builtins.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "dxtab table")]
pub(crate) struct File {
    /// The version of the table format.
    #[schemars(range(min = FORMAT, max = FORMAT))]
    #[expect(dead_code, reason = "it is checked before the rest is read")]
    pub format: u32,
    /// The target that the tables describe, if it is not DXIL. It takes the place of `dx` in
    /// names, and no rule of DXIL applies.
    pub architecture: Option<Word>,
    /// The newest DXIL version that entries and triples may name. Default: the newest that this
    /// release of dxtab knows.
    #[schemars(default, schema_with = "version_schema")]
    pub newest_version: Option<Word>,
    /// The ops came from `DXIL.td`, so `dxtab diff` compares only what that can say of them.
    #[serde(default)]
    pub imported: bool,
    /// The database that the ops came from, so `dxtab diff` compares only what that says of them.
    pub imported_from: Option<Database>,
    /// Intrinsics that LLVM lacks, and whose names look like slips for ones that it has.
    #[serde(default)]
    pub new_intrinsics: Vec<Word>,
    /// Intrinsics whose forms in this file give way to those of a later file.
    #[serde(default)]
    pub replaceable: Vec<Word>,
    /// Named sets of types, for `overloads`.
    #[serde(default)]
    pub types: Entries<Words>,
    /// Named sets of stages.
    #[serde(default)]
    pub stages: Entries<Words>,
    /// Named float constants, for formulas.
    #[serde(default, rename = "const")]
    pub constants: Entries<Located<f64>>,
    /// Enums that operands take their values from.
    #[serde(default, rename = "enum")]
    pub enums: Entries<EnumEntry>,
    /// Structs that ops take or yield.
    #[serde(default, rename = "struct")]
    pub structs: Entries<OneOrMany<StructEntry>>,
    /// Kinds of resource, by their name in the `ResourceKind` enum.
    #[serde(default, rename = "resource")]
    pub resources: Entries<ResourceEntry>,
    /// Named sets of resources, for the operands of rules. Each lists classes, kinds or both.
    #[serde(default)]
    pub resource_sets: Entries<Words>,
    /// The `target(...)` types of handles, by their name.
    #[serde(default, rename = "handle")]
    pub handles: Entries<HandleEntry>,
    /// The semantics of inputs and outputs, by their name in the `SemanticKind` enum.
    #[serde(default, rename = "semantic")]
    pub semantics: Entries<SemanticEntry>,
    /// What the runtime's native lowerings take and do, by the name that a rule's `native` gives.
    #[serde(default, rename = "native")]
    pub natives: Entries<NativeLoweringEntry>,
    /// Groups of requirements on calls and resources, by the name that an op's `requires` gives.
    #[serde(default, rename = "requirement")]
    pub requirements: Entries<OneOrMany<RequirementEntry>>,
    /// How shader flags are declared in a container, by their name in the `ShaderFlag` enum.
    #[serde(default, rename = "shader_flag")]
    pub shader_flags: Entries<ShaderFlagEntry>,
    /// Ops, by name.
    #[serde(default, rename = "op")]
    pub ops: Entries<OpEntry>,
    /// Opcodes that no op may take, by the name of the slot.
    #[serde(default)]
    pub reserved: Entries<Located<i64>>,
    /// How intrinsics are lowered, by their name without `llvm.` and type suffixes.
    #[serde(default, rename = "rule")]
    pub rules: Entries<OneOrMany<RuleEntry>>,
    /// What intrinsics compute, for those whose rules do not say.
    #[serde(default, rename = "intrinsic")]
    pub intrinsics: Entries<IntrinsicEntry>,
    /// Builtins, by the name that source code calls them by.
    #[serde(default, rename = "builtin")]
    pub builtins: Entries<BuiltinEntry>,
    /// The functions of HLSL's library, by their names.
    #[serde(default, rename = "function")]
    pub functions: Entries<OneOrMany<FunctionEntry>>,
    /// The types of HLSL's library that have methods.
    #[serde(default, rename = "object")]
    pub objects: Entries<ObjectEntry>,
    /// The methods of those types, by their names.
    #[serde(default, rename = "method")]
    pub methods: Entries<OneOrMany<FunctionEntry>>,
    /// The structs and constants of HLSL's library.
    #[serde(default, rename = "declaration")]
    pub declarations: Entries<DeclarationEntry>,
    /// Library-call policies, by the architecture that a triple starts with.
    #[serde(default, rename = "target")]
    pub targets: Entries<TargetEntry>,
    /// What only LLVM's `DXILOperation.inc` needs.
    #[serde(default)]
    pub llvm: LlvmSection,
    /// What a later release of LLVM adds to `[llvm]`, by its number. `--llvm` chooses one.
    #[serde(default, rename = "llvm_release")]
    pub llvm_releases: Entries<LlvmSection>,
    /// Types and attributes that are newer in clang than in dxtab.
    #[serde(default)]
    pub clang: ClangSection,
    /// Fields of your own. dxtab passes them on to its JSON and to templates.
    #[serde(default)]
    #[schemars(schema_with = "any_table_schema")]
    pub user: toml::Table,
    /// Additions to entries of earlier files: `[amend.op.Cos]`. Tables gain keys, lists gain
    /// items, and any other field is set.
    #[schemars(default, schema_with = "any_table_schema")]
    pub amend: Option<Located<IgnoredAny>>,
    /// Entries that take the place of those in earlier files: `[replace.rule.pow]`.
    #[schemars(default, schema_with = "any_table_schema")]
    pub replace: Option<Located<IgnoredAny>>,
}
