//! The parts that ops, rules and builtins share: operands, versions, stages and overloads.

use std::borrow::Cow;

use dxtab_table::model::{self, Text, Timeline, Type, TypeVar};
use dxtab_table::{StageSet, Table};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use crate::syntax::map_schema;

/// An object whose keys stay in the table's order.
pub(super) struct Named<'t, T>(pub Vec<(&'t str, T)>);

impl<'t, T> FromIterator<(&'t str, T)> for Named<'t, T> {
    fn from_iter<I: IntoIterator<Item = (&'t str, T)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Named<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<T: JsonSchema> JsonSchema for Named<'_, T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Named_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        map_schema(generator.subschema_for::<T>())
    }
}

pub(super) fn texts(list: &[Text]) -> Vec<&str> {
    list.iter().map(|text| &**text).collect()
}

pub(super) fn stage_names(stages: StageSet) -> Vec<&'static str> {
    stages.iter().map(|stage| stage.name()).collect()
}

/// An operand of an op or a rule.
#[derive(Serialize, JsonSchema)]
pub(super) struct Param<'t> {
    name: &'t str,
    #[serde(rename = "type")]
    ty: String,
    unsigned: bool,
    /// It must be a constant.
    constant: bool,
    /// The enum that its values come from.
    #[serde(rename = "enum")]
    values: Option<&'t str>,
    max: Option<u32>,
    role: Option<&'static str>,
}

impl<'t> Param<'t> {
    pub fn list(
        table: &'t Table,
        params: &'t [model::Param],
        spell: impl Fn(Type) -> String,
    ) -> Vec<Self> {
        let new = |param: &'t model::Param| Self {
            name: &param.name,
            ty: spell(param.ty),
            unsigned: param.unsigned,
            constant: param.constant,
            values: param.values.map(|id| &*table[id].name),
            max: param.max,
            role: param.role.map(|role| role.name()),
        };
        params.iter().map(new).collect()
    }
}

/// The versions in which something exists.
#[derive(Serialize, JsonSchema)]
pub(super) struct Versions {
    since: String,
    /// The first version without it.
    before: Option<String>,
}

impl From<model::Versions> for Versions {
    fn from(versions: model::Versions) -> Self {
        Self {
            since: versions.since.to_string(),
            before: versions.before.map(|version| version.to_string()),
        }
    }
}

/// The whole set of stages, from a version until the next entry.
#[derive(Serialize, JsonSchema)]
pub(super) struct StagesSince {
    pub since: String,
    pub stages: Vec<&'static str>,
}

impl StagesSince {
    pub fn list(timeline: &Timeline<StageSet>) -> Vec<Self> {
        let entries = timeline.iter();
        entries
            .map(|(since, set)| Self { since: since.to_string(), stages: stage_names(set) })
            .collect()
    }
}

/// The whole set of types, from a version until the next entry.
#[derive(Serialize, JsonSchema)]
pub(super) struct TypesSince {
    pub since: String,
    pub types: Vec<String>,
}

/// A type variable, with the types that it stands for.
#[derive(Serialize, JsonSchema)]
pub(super) struct Overload<'t> {
    name: &'t str,
    versions: Vec<TypesSince>,
}

impl<'t> Overload<'t> {
    pub fn list(vars: &'t [TypeVar]) -> Vec<Self> {
        let new = |var: &'t TypeVar| {
            let entries = var.types.iter();
            let versions = entries
                .map(|(since, set)| TypesSince { since: since.to_string(), types: set.names() });
            Self { name: &var.name, versions: versions.collect() }
        };
        vars.iter().map(new).collect()
    }
}
