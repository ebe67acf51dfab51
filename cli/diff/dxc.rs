//! What is particular to a comparison with a table that was imported from DXC's database: the
//! differences that the other table declares, and the entries that it lacks.

use std::collections::BTreeSet;

use dxtab_codegen::EXISTS;
use dxtab_codegen::Tables;
use dxtab_table::model::Struct;
use toml_edit::{DocumentMut, Item};

use super::{ADDED, Pair, Subject, by_name, types};

/// Adds to the differences of the ops.
pub(super) fn complete(subjects: &mut Vec<Subject>, tables: Pair<&Tables>, database_is_new: bool) {
    let Pair { old, new } = tables;
    if database_is_new {
        subjects.extend(compare_types(tables, new));
        apply_declarations(subjects, old);
        quote_additions(subjects, tables);
    } else {
        subjects.extend(compare_types(tables, old));
        apply_declarations(subjects, new);
    }
}

/// The database names a few enums, and no struct's fields.
fn compare_types(tables: Pair<&Tables>, database: &Tables) -> Vec<Subject> {
    let has_enum = |name: &str| database.table().enums.iter().any(|known| known.name == name);
    let enums = tables.map(|tables| {
        let shared = tables.table().enums.iter().filter(|known| has_enum(&known.name));
        shared.map(|known| (&*known.name, known))
    });
    let mut subjects = by_name("enum", enums, types::compare_enums);
    for subject in &mut subjects {
        let is_said = |field| matches!(field, ADDED | "removed" | "type" | "values" | "value");
        subject.changes.retain(|change| is_said(change.field));
    }
    let has_struct =
        |known: &&Struct| database.table().structs.iter().any(|theirs| theirs.name == known.name);
    let structs = tables.map(|tables| {
        tables.table().structs.iter().filter(has_struct).map(|known| (&*known.name, ()))
    });
    subjects.extend(by_name("struct", structs, |_, _| ()));
    subjects
}

/// Gives each difference that `own` declares its reason, and reports declarations that no longer
/// hold.
fn apply_declarations(subjects: &mut [Subject], own: &Tables) {
    for (&id, declared) in &own.dxc_differences {
        let op = &own.table()[id];
        let is_op = |subject: &&mut Subject| {
            subject.kind == "op" && op.names().any(|name| name == subject.name)
        };
        let Some(subject) = subjects.iter_mut().find(is_op) else { continue };
        let mut found = BTreeSet::new();
        for change in &mut subject.changes {
            let field =
                if matches!(change.field, ADDED | "removed") { EXISTS } else { change.field };
            found.insert(field);
            if let Some(reason) = declared.get(field) {
                change.reason = Some(reason.clone());
                change.breaking = false;
            }
        }
        // Nothing else is compared for an op that only one table has.
        if found.contains(EXISTS) {
            continue;
        }
        for field in declared.keys().filter(|field| !found.contains(*field)) {
            let message =
                format!("no longer differs in `{field}`; remove `differs_from_dxc.{field}`");
            subject.say("differs_from_dxc", false, message);
        }
    }
}

/// Gives each addition the text that it has in `new`, ready to paste into `old`.
fn quote_additions(subjects: &mut [Subject], tables: Pair<&Tables>) {
    let texts = tables.new.origins().files.iter().map(|(_, _, text)| text);
    let documents: Vec<DocumentMut> = texts.filter_map(|text| text.parse().ok()).collect();
    for subject in subjects {
        if !subject.changes.iter().any(|change| change.field == ADDED) {
            continue;
        }
        let mut items =
            documents.iter().filter_map(|file| file.get(subject.kind)?.get(&subject.name));
        let Some(item) = items.next() else { continue };
        let Subject { kind, name, .. } = &*subject;
        let mut entry = String::new();
        let mut slots = tables.old.table().reserved.iter();
        if let Some(slot) = slots.find(|slot| Some(slot.opcode) == subject.opcode) {
            entry += &format!("# Remove `{}` from [reserved].\n", slot.name);
        }
        match item {
            Item::Table(table) => entry += &format!("[{kind}.{name}]\n{table}"),
            Item::Value(value) => entry += &format!("# Under [{kind}]:\n# {name} ={value}\n"),
            Item::ArrayOfTables(forms) => {
                entry.extend(forms.iter().map(|form| format!("[[{kind}.{name}]]\n{form}")));
            }
            Item::None => continue,
        }
        subject.entry = Some(entry);
    }
}
