//! Enums and structs.

use dxtab_table::Table;
use dxtab_table::model::{self, StructForm};
use schemars::JsonSchema;
use serde::Serialize;

use super::common::{Named, StagesSince, stage_names};
use crate::catalog::words;
use crate::user::{Fields, UserFields};

#[derive(Serialize, JsonSchema)]
pub(super) struct Enum<'t> {
    name: &'t str,
    doc: &'t str,
    #[serde(rename = "type")]
    ty: String,
    /// Its values are bits, which combine.
    flags: bool,
    values: Named<'t, u64>,
    /// The values that only some versions or stages may use.
    needs: Named<'t, StagesSince>,
    /// A combination of flags that may be used anywhere.
    unrestricted: Option<u64>,
    user: &'t Fields,
}

impl<'t> Enum<'t> {
    pub fn new(enumeration: &'t model::Enum, user: &'t UserFields) -> Self {
        let needs = enumeration.needs.iter().map(|need| {
            let since = need.since.to_string();
            (&*need.name, StagesSince { since, stages: stage_names(need.stages) })
        });
        Self {
            name: &enumeration.name,
            doc: &enumeration.doc,
            ty: format!("i{}", enumeration.bits),
            flags: enumeration.flags,
            values: enumeration.values.iter().map(|each| (&*each.name, each.value)).collect(),
            needs: needs.collect(),
            unrestricted: enumeration.unrestricted,
            user: user.of_type(&enumeration.name),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Struct<'t> {
    name: &'t str,
    doc: &'t str,
    forms: Vec<Layout<'t>>,
    user: &'t Fields,
}

/// A struct's fields, for some of its type arguments.
#[derive(Serialize, JsonSchema)]
struct Layout<'t> {
    /// The name in IR, with `{T}` for the argument's suffix.
    name: &'t str,
    types: Vec<String>,
    precision: Option<&'static str>,
    fields: Vec<Field<'t>>,
}

#[derive(Serialize, JsonSchema)]
struct Field<'t> {
    name: &'t str,
    #[serde(rename = "type")]
    ty: String,
}

impl<'t> Struct<'t> {
    pub fn new(table: &Table, structure: &'t model::Struct, user: &'t UserFields) -> Self {
        Self {
            name: &structure.name,
            doc: &structure.doc,
            forms: structure.forms.iter().map(|form| Layout::new(table, form)).collect(),
            user: user.of_type(&structure.name),
        }
    }
}

impl<'t> Layout<'t> {
    fn new(table: &Table, form: &'t StructForm) -> Self {
        let fields = form.fields.iter().map(|field| Field {
            name: &field.name,
            ty: words::pattern(table, field.ty, &["T".into()], &[]),
        });
        Self {
            name: &form.ir_name,
            types: form.types.names(),
            precision: form.precision.map(|precision| precision.name()),
            fields: fields.collect(),
        }
    }
}
