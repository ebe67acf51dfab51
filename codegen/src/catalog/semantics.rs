//! The entries of semantics.

use dxtab_table::model::{Semantic, joined};
use dxtab_table::{StageSet, Table, Version};

use super::Item;
use super::entry::{Entry, Span, code, text};

/// The names of the component types that it allows.
pub fn type_names<'t>(table: &'t Table, semantic: &Semantic) -> Vec<&'t str> {
    let Some(types) = table.enum_named("ComponentType") else { return Vec::new() };
    let value_of = |&number: &u8| types.values.iter().find(|it| it.value == u64::from(number));
    semantic.types.iter().filter_map(value_of).map(|value| &*value.name).collect()
}

pub(super) fn semantic<'t>(table: &'t Table, semantic: &'t Semantic) -> Entry<'t> {
    let mut entry = Entry::new(&semantic.doc);
    let versions = Version::possible().filter(|&version| version >= semantic.since);
    let stages = semantic.uses.iter().map(|it| StageSet::from(it.point.stage()));
    let stages = stages.fold(StageSet::NONE, StageSet::union);
    entry.add_text("Kind", format!("{} ({})", semantic.name, semantic.kind));
    entry.add_availability(versions, |_| stages);
    entry.add_text("Types", joined(type_names(table, semantic)));
    if let Some(columns) = semantic.columns {
        entry.add_text("Columns", columns);
    }
    let places = semantic.interpretations().map(|(interpretation, points)| {
        let points = joined(points.map(|point| point.name()));
        vec![code(interpretation.name()), text(format!(" at {points}"))]
    });
    entry.add_lines("Appears as", places);
    if let Some(op) = semantic.op {
        entry.add_list("Read by", [Span::Link(Item::Op(op))]);
    }
    entry
}
