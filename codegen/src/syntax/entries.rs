//! The entries of ops, rules, enums and structs.

use std::borrow::Cow;
use std::fmt;

use dxtab_table::model::{Memory, Native, OpFlag, Precision};
use dxtab_table::{Stage, Version};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, de};

use super::{
    Derive, Entries, Located, RequirementEntry, ShaderFlags, TextOr, ToleranceEntry, Word, Words,
};

/// The types or lengths that each variable of a signature ranges over.
pub(crate) type Overloads = Entries<Located<Vec<Located<NameOrNumber>>>>;
/// By version: the types of each variable, and the `stages`, that come or go.
pub(crate) type Changes = Entries<Entries<Words>>;

/// One DXIL op.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct OpEntry {
    /// The op's number: 32 bits, unsigned. Experimental ops set the top bit.
    pub opcode: Located<i64>,
    /// Why the op may have another number than the released op of its name.
    pub opcode_exception: Option<String>,
    /// Other names for the op, such as LLVM's.
    #[serde(default)]
    pub aliases: Vec<Word>,
    /// Ops of one class share their `dx.op.<class>` functions. Default: the op's name with its
    /// first letter in lower case.
    pub class: Option<Word>,
    /// Why the op may differ from the rest of its class in signature or attributes.
    pub class_exception: Option<String>,
    /// The heading that the op is listed under.
    pub subject: Option<String>,
    /// What the op does, in a line.
    pub doc: Option<String>,
    /// Operands and result, without the opcode: `(value: T, lane: i32) -> T`.
    pub sig: Word,
    /// The types that each variable of `sig` stands for, in the order of the name's suffixes.
    #[serde(default)]
    pub overloads: Overloads,
    /// From DXIL 1.9, each scalar overload also exists as a vector.
    pub vectors: Option<Located<bool>>,
    /// The greatest value of an operand, by its name.
    #[serde(default)]
    pub max: Entries<Located<i64>>,
    /// The greatest value that the op can yield, if its result is an integer.
    pub max_result: Option<Located<i64>>,
    /// What the op may do to memory. Default: what its class does, or else `any`.
    #[schemars(default, schema_with = "memory_schema")]
    pub memory: Option<Word>,
    /// Attributes, and other properties that compilers ask about.
    #[serde(default)]
    #[schemars(schema_with = "flags_schema")]
    pub flags: Vec<Word>,
    /// The values of the `ShaderFlag` enum that using the op sets in a module: a list, or a table
    /// with the condition under which a call sets each.
    #[serde(default)]
    pub shader_flags: ShaderFlags,
    /// The flags of earlier calls in a function that the validator forgets at a call of the op.
    #[serde(default)]
    pub clears_shader_flags: Vec<Word>,
    /// What must hold for each call: requirements, and the names of groups of them.
    #[serde(default)]
    pub requires: Vec<TextOr<RequirementEntry>>,
    /// The first DXIL version with the op, as a string. Default: "1.0".
    #[schemars(default, schema_with = "version_schema")]
    pub since: Option<Word>,
    /// The first DXIL version without the op.
    #[schemars(default, schema_with = "version_schema")]
    pub before: Option<Word>,
    /// The stages, or named sets of them, that may use the op. Default: all.
    #[schemars(default, schema_with = "stages_schema")]
    pub stages: Option<Words>,
    /// Overloads and stages that a later version adds: `added."1.3".T = ["f64"]`.
    #[serde(default)]
    pub added: Changes,
    /// Overloads and stages that a later version takes away.
    #[serde(default)]
    pub removed: Changes,
    /// The formula that defines the result. Calls on constants are folded by it.
    pub means: Option<Word>,
    /// How far a GPU's result may be from that of `means`.
    pub tolerance: Option<Located<ToleranceEntry>>,
    /// Calls with their results: `"Countbits(7u32) == 3"`.
    #[serde(default)]
    pub examples: Vec<Word>,
    /// The intrinsics that map straight to the op: a name, a list of names, or a table of names
    /// with the operands that each one pins. The other operands are passed in order.
    #[serde(default)]
    pub from: Sources,
    /// Why no rule, builtin or method of the builder can call the op. Only IR that calls it can.
    pub no_way_in: Option<String>,
    /// Why the entry departs from DXC's database, by the field that `dxtab diff` names.
    #[serde(default)]
    pub differs_from_dxc: Entries<String>,
    /// `true` derives the builtin `__builtin_dx_<name in snake case>`. A string stands in for the
    /// name in snake case, where that would read badly.
    pub builtin: Option<Located<Derive>>,
    /// For a result that is a vector of a length of its own: by its element, the lengths that
    /// each get one more builtin, such as `__builtin_dx_lin_alg_convert_i32x2`.
    #[serde(default)]
    pub builtin_lengths: Entries<Vec<Located<i64>>>,
    /// Fields of your own. dxtab passes them on to its JSON and to templates.
    #[serde(default)]
    #[schemars(schema_with = "any_table_schema")]
    pub user: toml::Table,
}

/// One form of an intrinsic. It has exactly one of `lower`, `native` and `refuse`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RuleEntry {
    /// What is worth knowing about the lowering.
    pub doc: Option<String>,
    /// The intrinsic's operands and result: `(x: T, y: T) -> T`.
    pub sig: Option<Word>,
    /// The types, or vector lengths, that each variable of `sig` stands for.
    #[serde(default)]
    pub overloads: Overloads,
    /// The greatest value of a constant operand, by its name.
    #[serde(default)]
    pub max: Entries<Located<i64>>,
    /// The first DXIL version with the rule, as a string. Default: "1.0".
    #[schemars(default, schema_with = "version_schema")]
    pub since: Option<Word>,
    /// The first DXIL version without the rule.
    #[schemars(default, schema_with = "version_schema")]
    pub before: Option<Word>,
    /// Overloads that a later version adds.
    #[serde(default)]
    pub added: Changes,
    /// Overloads that a later version takes away.
    #[serde(default)]
    pub removed: Changes,
    /// The formula that computes the result from the operands.
    pub lower: Option<Word>,
    /// A formula that says for which operands the result is LLVM's. Default: all.
    pub domain: Option<Word>,
    /// Float results are close to LLVM's rather than equal.
    #[serde(default)]
    pub approximate: bool,
    /// How close an `approximate` result is. Default: 256 units in the last place, or 32 for half.
    pub tolerance: Option<Located<ToleranceEntry>>,
    /// The formula that defines the intrinsic, which `lower` must equal.
    pub means: Option<Word>,
    /// Calls with their results: `"ctpop(7u32) == 3"`.
    #[serde(default)]
    pub examples: Vec<Word>,
    /// The lowering in the runtime that does the work, where no formula can.
    #[schemars(default, schema_with = "native_schema")]
    pub native: Option<Word>,
    /// The ops that a `native` lowering may emit.
    pub ops: Option<Words>,
    /// Why the intrinsic cannot be lowered. A call gets this message.
    pub refuse: Option<Word>,
    /// Fields of your own. dxtab passes them on to its JSON and to templates.
    #[serde(default)]
    #[schemars(schema_with = "any_table_schema")]
    pub user: toml::Table,
}

/// The named values of an operand.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EnumEntry {
    /// What the values mean.
    pub doc: Option<String>,
    /// The type of an operand of this enum: `i8`, `i16`, `i32` or `i64`. Default: `i32`.
    #[serde(rename = "type")]
    pub ty: Option<Word>,
    /// The values are bits, which combine with `|`.
    #[serde(default)]
    pub flags: bool,
    /// Each name with its number.
    pub values: Entries<Located<i64>>,
    /// The values that only some versions or stages may use.
    #[serde(default)]
    pub needs: Entries<NeedEntry>,
    /// A combination of flags that may be used anywhere, whatever its bits need one by one.
    pub unrestricted: Option<Word>,
    /// Fields of your own. dxtab passes them on to its JSON and to templates.
    #[serde(default)]
    #[schemars(schema_with = "any_table_schema")]
    pub user: toml::Table,
}

/// Where one value of an enum may be used.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NeedEntry {
    /// The first DXIL version with the value.
    #[schemars(default, schema_with = "version_schema")]
    pub since: Option<Word>,
    /// The stages that may use the value.
    #[schemars(default, schema_with = "stages_schema")]
    pub stages: Option<Words>,
}

/// A struct, or one form of a struct that takes a type argument.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StructEntry {
    /// What the struct holds.
    pub doc: Option<String>,
    /// The name in IR, in which `{T}` stands for the type argument's suffix. Default:
    /// `dx.types.<name>`, and then `.{T}` if there is an argument.
    pub name: Option<Word>,
    /// The fields, like an op's operands: `(value: T, status: i32)`.
    pub fields: Word,
    /// As `T`: the type arguments that have this form.
    #[serde(default)]
    pub overloads: Overloads,
    /// Limits the form to modules whose 16-bit types are `native`, or of `minimum` precision.
    #[schemars(default, schema_with = "precision_schema")]
    pub precision: Option<Word>,
    /// Fields of your own. dxtab passes them on to its JSON and to templates.
    #[serde(default)]
    #[schemars(schema_with = "any_table_schema")]
    pub user: toml::Table,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a name in quotes, or a whole number")]
pub(crate) enum NameOrNumber {
    Name(String),
    Number(i64),
}

/// Operands with the constants that they are fixed to.
pub(crate) type Pins = Entries<Located<NameOrNumber>>;

/// The intrinsics of an op's `from`.
#[derive(Debug, Default)]
pub(crate) struct Sources(pub Vec<(Word, Pins)>);

/// The ways to write a `from`, before a single name has its span.
enum SourceForms {
    One(String),
    Many(Vec<(Word, Pins)>),
}

impl<'de> Deserialize<'de> for Sources {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Located { value, span } = Located::deserialize(deserializer)?;
        Ok(Self(match value {
            SourceForms::One(value) => vec![(Located { value, span }, Pins::default())],
            SourceForms::Many(sources) => sources,
        }))
    }
}

impl<'de> Deserialize<'de> for SourceForms {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = SourceForms;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an intrinsic's name, a list of names, or a table of them")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<SourceForms, E> {
                Ok(SourceForms::One(name.into()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, mut seq: A) -> Result<SourceForms, A::Error> {
                let mut sources = Vec::new();
                while let Some(name) = seq.next_element()? {
                    sources.push((name, Pins::default()));
                }
                Ok(SourceForms::Many(sources))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<SourceForms, A::Error> {
                Entries::deserialize(MapAccessDeserializer::new(map))
                    .map(|map| SourceForms::Many(map.0))
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

impl JsonSchema for Sources {
    fn schema_name() -> Cow<'static, str> {
        "Intrinsics".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let list = generator.subschema_for::<Words>();
        let table = generator.subschema_for::<Entries<Pins>>();
        json_schema!({ "anyOf": [{ "type": "string" }, list, table] })
    }
}

pub(super) fn one_of(words: impl IntoIterator<Item = impl Into<String>>) -> Schema {
    let words: Vec<String> = words.into_iter().map(Into::into).collect();
    json_schema!({ "type": "string", "enum": words })
}

pub(crate) fn version_schema(_: &mut SchemaGenerator) -> Schema {
    one_of(Version::possible().map(|version| version.to_string()))
}

pub(crate) fn any_table_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "object" })
}

pub(crate) fn stages_schema(_: &mut SchemaGenerator) -> Schema {
    let stages = one_of(Stage::ALL.iter().map(|stage| stage.name()));
    let set = json_schema!({ "type": "string", "pattern": "^[A-Z]" });
    json_schema!({ "type": "array", "items": { "anyOf": [stages, set] } })
}

pub(super) fn memory_schema(_: &mut SchemaGenerator) -> Schema {
    one_of(Memory::ALL.iter().map(|word| word.name()))
}

fn flags_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "array", "items": one_of(OpFlag::ALL.iter().map(|word| word.name())) })
}

fn native_schema(_: &mut SchemaGenerator) -> Schema {
    one_of(Native::ALL.iter().map(|word| word.name()))
}

fn precision_schema(_: &mut SchemaGenerator) -> Schema {
    one_of(Precision::ALL.iter().map(|word| word.name()))
}
