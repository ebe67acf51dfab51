//! The entries of builtins.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, de};

use super::{
    Entries, Located, Overloads, TemplateEntry, ToleranceEntry, Word, Words, any_table_schema,
    stages_schema, version_schema,
};

/// A function that a front end offers in source code.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuiltinEntry {
    /// What the builtin does, in a line.
    pub doc: Option<String>,
    /// Operands and result in HLSL's types: `(x: T, lane: uint) -> boolN`. Of a list of them, a
    /// call takes the first that fits.
    pub sig: Option<TextOr<Vec<Word>>>,
    /// The element types that each variable of `sig` stands for. As `N`: the vector lengths that
    /// a call may have, with 1 for a scalar.
    #[serde(default)]
    pub overloads: Overloads,
    /// More element types for a variable when the caller is C. They need no lowering.
    #[serde(default)]
    pub also_in_c: Entries<Words>,
    /// The greatest value of a constant operand, by its name.
    #[serde(default)]
    pub max: Entries<Located<i64>>,
    /// Whether arguments convert implicitly to operands of a fixed type. Default: true.
    pub convert: Option<Located<bool>>,
    /// The formula that computes the result, or one for each type or set of types of the first
    /// variable: `lower.Signed = "smax(a, b)"`. The narrowest key wins.
    pub lower: Option<TextOr<Entries<Word>>>,
    /// The formula that defines the result, which `lower` must equal. It too may be by type.
    pub means: Option<TextOr<Entries<Word>>>,
    /// A formula that says for which operands `lower` equals `means`. Default: all.
    pub domain: Option<Word>,
    /// Float results are close to those of `means` rather than equal.
    #[serde(default)]
    pub approximate: bool,
    /// How close. Default: 256 units in the last place, or 32 for half.
    pub tolerance: Option<Located<ToleranceEntry>>,
    /// The first DXIL version with the builtin. Default: the first in which it can be lowered.
    #[schemars(default, schema_with = "version_schema")]
    pub since: Option<Word>,
    /// The stages that may call it. Default: all in which it can be lowered.
    #[schemars(default, schema_with = "stages_schema")]
    pub stages: Option<Words>,
    /// The HLSL function that calls it.
    pub hlsl: Option<String>,
    /// Stock clang has it, so the HLSL header leaves it out.
    #[serde(default)]
    pub in_clang: bool,
    /// The languages that have it, as clang spells them: `HLSL_LANG`. Default: `ALL_LANGUAGES`.
    pub languages: Option<Word>,
    /// Its attributes, as clang spells them. Default with a `sig`: `NoThrow`, and `Const` or
    /// `Pure` if its ops allow that.
    pub attributes: Option<Words>,
    /// Its type for clang: `float(_ExtVector<2, _Float16>, int const*)`. Default: from `sig`.
    pub prototype: Option<Word>,
    /// All the names that clang knows it by. Default: the entry's name.
    pub spellings: Option<Words>,
    /// The types that `T` stands for in `prototype`, and what each adds to the spellings.
    pub template: Option<TemplateEntry>,
    /// The start of its spellings that clang stores once for the whole file.
    pub prefix: Option<Word>,
    /// `long long` in `prototype` is `long` in OpenCL.
    #[serde(default)]
    pub opencl_long: bool,
    /// The target features that it needs: `,` means and, `|` means or.
    pub features: Option<Word>,
    /// The header that declares it, such as `stdio.h`.
    pub header: Option<Word>,
    /// `std`, for a function of the C++ library.
    pub namespace: Option<Word>,
    /// It is a function of the library, declared in `header`.
    pub library: Option<Located<bool>>,
    /// The library function also has a form that starts with `__builtin_`.
    pub builtin_alias: Option<Located<bool>>,
    /// That form, and only that, is `Constexpr`.
    pub constexpr_alias: Option<Located<bool>>,
    /// It is one of clang's atomic builtins.
    pub atomic: Option<Located<bool>>,
    /// A system header may define its name as a macro, which is undefined first.
    #[serde(default)]
    pub undef: bool,
    /// Why `prototype` or `attributes` may have an oddity that TableGen lets through.
    pub exception: Option<String>,
    /// Fields of your own. dxtab passes them on to its JSON and to templates.
    #[serde(default)]
    #[schemars(schema_with = "any_table_schema")]
    pub user: toml::Table,
}

/// A string, or else a list or a table.
#[derive(Debug)]
pub(crate) enum TextOr<T> {
    Text(Word),
    Other(Located<T>),
}

/// A [`TextOr`] before it has its span.
enum Bare<T> {
    Text(String),
    Other(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Located { value, span } = Located::deserialize(deserializer)?;
        Ok(match value {
            Bare::Text(value) => Self::Text(Located { value, span }),
            Bare::Other(value) => Self::Other(Located { value, span }),
        })
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Bare<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<T>(std::marker::PhantomData<T>);

        impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Visitor<T> {
            type Value = Bare<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Bare<T>, E> {
                Ok(Bare::Text(text.into()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, seq: A) -> Result<Bare<T>, A::Error> {
                T::deserialize(SeqAccessDeserializer::new(seq)).map(Bare::Other)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Bare<T>, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(Bare::Other)
            }
        }

        deserializer.deserialize_any(Visitor(std::marker::PhantomData))
    }
}

impl<T: JsonSchema> JsonSchema for TextOr<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Text_or_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<T>()] })
    }
}

/// What an op says about its builtin.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected `true`, or the end of the builtin's name in quotes")]
pub(crate) enum Derive {
    Wanted(bool),
    Named(String),
}
