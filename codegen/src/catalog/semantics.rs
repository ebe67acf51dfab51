//! What the reference says of a semantic.

use dxtab_table::model::{Semantic, joined};
use dxtab_table::{StageSet, Table, Version};

use super::{Entry, Item, Span, code, text};

/// The names of the component types that it allows.
pub fn type_names<'t>(table: &'t Table, semantic: &Semantic) -> Vec<&'t str> {
    let values = table.enum_named("ComponentType").map_or(&[][..], |known| &known.values);
    let name = |&ty: &u8| values.iter().find(|each| each.value == u64::from(ty));
    semantic.types.iter().filter_map(name).map(|each| &*each.name).collect()
}

pub(super) fn semantic<'t>(table: &'t Table, semantic: &'t Semantic) -> Entry<'t> {
    let mut entry = Entry { doc: &semantic.doc, ..Entry::default() };
    let versions: Vec<_> =
        Version::possible().filter(|&version| version >= semantic.since).collect();
    let stages = semantic.uses.iter().map(|known| StageSet::from(known.point.stage()));
    let stages = stages.fold(StageSet::NONE, StageSet::union);
    entry.say("Kind", format!("{} ({})", semantic.name, semantic.kind));
    entry.availability(&versions, |_| stages);
    entry.say("Types", joined(type_names(table, semantic)));
    if let Some(columns) = semantic.columns {
        entry.say("Columns", columns);
    }
    let places = semantic.interpretations().map(|(interpretation, points)| {
        let points = joined(points.map(|point| point.name()));
        vec![code(interpretation.name()), text(format!(" at {points}"))]
    });
    entry.list("Appears as", places);
    entry.list("Read by", semantic.op.map(|op| vec![Span::Link(Item::Op(op))]));
    entry
}
