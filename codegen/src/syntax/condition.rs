//! The entries that hold conditions: requirements, and shader flags.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, de};

use super::entries::version_schema;
use super::{Entries, Located, Word, Words};

/// Something that must hold for a call of an op.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RequirementEntry {
    /// What it applies to without being named: every op with a role, such as `@sampler`, or every
    /// one of a shader's `resources`.
    #[serde(rename = "for")]
    pub scope: Option<Word>,
    /// The condition.
    pub that: Word,
    /// The message if it is false. `{name}`, `{stage}` and `{EXPRESSION}` are filled in.
    #[serde(rename = "else")]
    pub message: Word,
    /// What the user can do about it.
    pub help: Option<String>,
}

/// How a value of the `ShaderFlag` enum is declared in a container.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShaderFlagEntry {
    /// Its bit among the optional features of the SFI0 part.
    #[schemars(range(min = 0, max = 63))]
    pub feature: Option<Located<i64>>,
    /// The feature is needed only if these flags are set too.
    #[serde(default)]
    pub with: Vec<Word>,
    /// The feature is not needed if one of these flags is set.
    #[serde(default)]
    pub unless: Vec<Word>,
    /// The first version of the validator that counts the flag. Default: "1.0".
    #[schemars(default, schema_with = "version_schema")]
    pub validator: Option<Word>,
}

/// An op's `shader_flags`.
#[derive(Debug)]
pub(crate) enum ShaderFlags {
    Always(Vec<Word>),
    /// Each flag with its condition.
    Conditional(Entries<Word>),
}

impl Default for ShaderFlags {
    fn default() -> Self {
        Self::Always(Vec::new())
    }
}

impl<'de> Deserialize<'de> for ShaderFlags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = ShaderFlags;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a sequence")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, seq: A) -> Result<ShaderFlags, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(seq)).map(ShaderFlags::Always)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<ShaderFlags, A::Error> {
                Entries::deserialize(MapAccessDeserializer::new(map)).map(ShaderFlags::Conditional)
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

impl JsonSchema for ShaderFlags {
    fn schema_name() -> Cow<'static, str> {
        "ShaderFlags".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let list = generator.subschema_for::<Words>();
        let table = generator.subschema_for::<Entries<Word>>();
        json_schema!({ "anyOf": [list, table] })
    }
}
