//! The entries of `[resource.*]` and `[handle.*]`.

use dxtab_table::model::{Contents, HandleArgument, RegisterClass};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::entries::one_of;
use super::{Located, Word, Words};

/// What holds for every resource of one kind.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ResourceEntry {
    /// The classes of register that it can be bound to. The first is the default.
    #[schemars(schema_with = "classes_schema")]
    pub classes: Words,
    /// What it holds.
    #[schemars(schema_with = "contents_schema")]
    pub contents: Word,
    /// The coordinates of an access, with the index into an array texture. Default: 0.
    pub coordinates: Option<Located<i64>>,
    /// The texel offsets that an access may have. Default: 0.
    pub offsets: Option<Located<i64>>,
    /// The components of a gradient. Default: 0.
    pub gradients: Option<Located<i64>>,
    /// The extents that it has, with the length of an array texture. Default: 0.
    pub dimensions: Option<Located<i64>>,
    /// It is a texture.
    #[serde(default)]
    pub texture: bool,
    /// It is an array of layers.
    #[serde(default)]
    pub array: bool,
    /// Each texel has several samples.
    #[serde(default)]
    pub multisampled: bool,
}

/// What the `target(...)` types of one name mean.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HandleEntry {
    /// What it stands for, in a line.
    pub doc: Option<String>,
    /// The kinds of resource that it can stand for. Unless an argument is the `kind`, the first
    /// whose contents fit the type argument is taken.
    pub kinds: Words,
    /// What each of its integer arguments says.
    #[serde(default)]
    #[schemars(schema_with = "arguments_schema")]
    pub arguments: Vec<Word>,
}

fn classes_schema(_: &mut SchemaGenerator) -> Schema {
    let class = one_of(RegisterClass::ALL.iter().map(|word| word.name()));
    json_schema!({ "type": "array", "items": class })
}

fn contents_schema(_: &mut SchemaGenerator) -> Schema {
    one_of(Contents::ALL.iter().map(|word| word.name()))
}

fn arguments_schema(_: &mut SchemaGenerator) -> Schema {
    let argument = one_of(HandleArgument::ALL.iter().map(|word| word.name()));
    json_schema!({ "type": "array", "items": argument })
}
