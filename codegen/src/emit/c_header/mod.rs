//! Writes the C header. The templates hold its code, and these modules lay out its tables.
//!
//! Each module serves the template of its name. A row is a C initializer, such as `{"Sin", 13}`, so
//! its fields must be in the order of the struct that the template declares.

mod builtins;
mod library;
mod ops;
mod resources;
mod semantics;
mod signatures;

use std::collections::BTreeMap;

use dxtab_table::matcher::MATRIX_PREFIX;
use dxtab_table::model::{
    Enum, MAX_BUILTIN_OPERANDS, MAX_LANES, MAX_VARS, SHORT_LANES, Timeline, joined,
};
use dxtab_table::{Stage, StageSet, Table, Version};
use serde::Serialize;

use super::c_text::{self, Constants, Names, Template, number, string, template};

const TEMPLATES: &[Template] = &[
    template!("c/header.h"),
    template!("c/text.h"),
    template!("c/target.h"),
    template!("c/constants.h"),
    template!("c/enums.h"),
    template!("c/ops.h"),
    template!("c/signatures.h"),
    template!("c/resources.h"),
    template!("c/builtins.h"),
    template!("c/sema.h"),
    template!("c/messages.h"),
    template!("c/library.h"),
    template!("c/semantics.h"),
];

const NEVER: &str = "DXTAB_NEVER";

/// A C initializer for a struct with these fields.
macro_rules! row {
    ($($field:expr),* $(,)?) => {
        format!("{{{}}}", [$($field.to_string()),*].join(", "))
    };
}
use row;

#[derive(Serialize)]
struct Header<'t> {
    banner: &'static str,
    versions: Milestones,
    max_variables: usize,
    max_operands: usize,
    max_lanes: u16,
    short_lanes: u16,
    target_name: &'t str,
    namespace: &'t str,
    op_prefix: String,
    matrix_prefix: String,
    stages: Vec<Word>,
    timelines: Vec<TimelineRows>,
    constants: Vec<Constants>,
    enums: Vec<EnumRows<'t>>,
    library: library::Library,
    semantics: semantics::Semantics,
    signatures: signatures::Signatures,
    resources: resources::Resources,
    #[serde(flatten)]
    ops: ops::Ops<'t>,
    #[serde(flatten)]
    builtins: builtins::Builtins,
}

#[derive(Serialize)]
struct Milestones {
    newest_released: u8,
    newest: u8,
    native_16_bit: u8,
    never: u8,
}

/// A member of a fixed enum.
#[derive(Serialize)]
struct Word {
    id: String,
    name: String,
    /// Its name in tables and messages, as a string literal.
    text: String,
}

/// What the parts of the header add to as they are laid out.
struct Shared {
    names: Names,
    constants: Vec<Constants>,
    /// The rows of each distinct timeline, by the constant for where they start.
    timelines: BTreeMap<String, Vec<(Version, u32)>>,
}

#[derive(Serialize)]
struct TimelineRows {
    id: String,
    rows: String,
    changes: usize,
}

#[derive(Serialize)]
struct EnumRows<'t> {
    name: &'t str,
    row: String,
    rows: Vec<String>,
    values: Vec<NamedValue<'t>>,
}

#[derive(Serialize)]
struct NamedValue<'t> {
    name: &'t str,
    value: String,
}

impl Shared {
    fn word(&mut self, prefix: &str, name: String, text: &str) -> Word {
        Word { id: self.names.claim(format!("{prefix}{name}")), name, text: string(text) }
    }

    /// The constant for where the rows of a timeline of sets start. It is named after the rows, so
    /// that no other timeline can change it.
    fn timeline<T: Copy + Default>(
        &mut self,
        timeline: &Timeline<T>,
        bits: fn(T) -> u32,
    ) -> String {
        let changes: Vec<_> = timeline.iter().map(|(since, set)| (since, bits(set))).collect();
        let mut id = String::from("DXTAB_IMPL_AT");
        for (since, bits) in &changes {
            id += &format!("_{}_{bits:X}", since.minor());
        }
        self.timelines.insert(id.clone(), changes);
        id
    }
}

/// A version, or the constant for none.
fn version(version: Option<Version>) -> String {
    version.map_or(NEVER.into(), |version| version.minor().to_string())
}

/// An initializer for an array, which C does not allow to be empty.
fn array<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let items = joined(items);
    row![if items.is_empty() { "0" } else { &items }]
}

pub(super) fn render(table: &Table, is_built_in: bool) -> String {
    let mut shared =
        Shared { names: Names::new(TEMPLATES), constants: Vec::new(), timelines: BTreeMap::new() };
    let stage = |stage: &Stage| shared.word("DXTAB_STAGE_", format!("{stage:?}"), stage.name());
    let stages = Stage::ALL.iter().map(stage).collect();
    let ops = ops::lay_out(table, &mut shared);
    let builtins = builtins::lay_out(table, &mut shared);
    let semantics = semantics::lay_out(table, &mut shared.names);
    let signatures = signatures::lay_out(table, &mut shared);
    let Shared { mut names, mut constants, timelines } = shared;
    for enumeration in table.enums.iter() {
        constants.push(Constants::of_enum(enumeration, "DXTAB_", &mut names));
    }

    let timelines = timelines.into_iter().map(|(id, changes)| {
        let rows = changes.iter().map(|(since, bits)| row![since.minor(), format!("{bits:#X}u")]);
        TimelineRows { id, rows: joined(rows.chain([row![NEVER, 0]])), changes: changes.len() }
    });

    let header = Header {
        banner: super::BANNER,
        versions: Milestones {
            newest_released: Version::NEWEST_RELEASED.minor(),
            newest: table.newest_version().minor(),
            native_16_bit: Version::NATIVE_16_BIT.minor(),
            never: u8::MAX,
        },
        max_variables: MAX_VARS,
        max_operands: MAX_BUILTIN_OPERANDS,
        max_lanes: MAX_LANES,
        short_lanes: SHORT_LANES,
        target_name: if table.is_dxil() { "DXIL" } else { table.architecture() },
        namespace: table.namespace(),
        op_prefix: string(&format!("{}.op.", table.namespace())),
        matrix_prefix: string(&MATRIX_PREFIX.replacen("dx", table.namespace(), 1)),
        stages,
        timelines: timelines.collect(),
        constants,
        enums: enum_rows(table),
        library: library::lay_out(table),
        semantics,
        signatures,
        resources: resources::lay_out(table),
        ops,
        builtins,
    };
    c_text::fingerprinted(&c_text::render(TEMPLATES, &header), is_built_in)
}

/// The values of all enums are in one array, in which each enum's restrictions follow its values.
fn enum_rows(table: &Table) -> Vec<EnumRows<'_>> {
    let value_row = |value, since: Version, stages: StageSet| {
        row![number(value), since.minor(), format!("{:#X}u", stages.bits())]
    };
    let mut enums = Vec::new();
    let mut first_row = 0;
    for Enum { name, flags, values, needs, unrestricted, .. } in table.enums.iter() {
        let mut rows = Vec::new();
        rows.extend(values.iter().map(|it| value_row(it.value, Version::FIRST, StageSet::ALL)));
        rows.extend(needs.iter().map(|it| value_row(it.value, it.since, it.stages)));
        let unrestricted = number(unrestricted.unwrap_or(0));
        let row = row![
            string(name),
            u8::from(*flags),
            first_row,
            values.len(),
            needs.len(),
            unrestricted
        ];
        first_row += rows.len();
        let values = values.iter().map(|it| NamedValue { name: &it.name, value: number(it.value) });
        enums.push(EnumRows { name, row, rows, values: values.collect() });
    }
    enums
}
