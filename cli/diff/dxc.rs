//! Compares a table with one that was imported from DXC's database.
//!
//! The table may declare, in `differs_from_dxc`, where it means to differ. An entry that only the
//! database has is quoted, so that it can be pasted into the table.

use std::collections::BTreeSet;

use dxtab_codegen::{EXISTS, Tables};
use dxtab_table::Table;
use toml_edit::{DocumentMut, Item};

use super::pair::Pair;
use super::subject::Impact::Compatible;
use super::subject::{ADDED, REMOVED, Subject, compare_by_name};
use super::types::compare_enums;

/// Completes `subjects`, which hold the differences of the ops.
pub(super) fn compare(subjects: &mut Vec<Subject>, loaded: Pair<&Tables>, database_is_new: bool) {
    let tables = loaded.map(Tables::table);
    if database_is_new {
        subjects.extend(compare_types(tables, tables.new));
        apply_declared_differences(subjects, loaded.old);
        quote_additions(subjects, loaded);
    } else {
        subjects.extend(compare_types(tables, tables.old));
        apply_declared_differences(subjects, loaded.new);
    }
}

/// The database has only a few enums, and only the names of structs. The rest is not compared.
fn compare_types(tables: Pair<&Table>, database: &Table) -> Vec<Subject> {
    let enums = tables.map(|table| {
        let named = table.enums.iter().map(|enumeration| (&*enumeration.name, enumeration));
        named.filter(|(name, _)| database.enum_named(name).is_some())
    });
    let mut subjects = compare_by_name("enum", enums, compare_enums);
    let is_in_database = |field| matches!(field, ADDED | REMOVED | "type" | "values" | "value");
    for subject in &mut subjects {
        subject.changes.retain(|change| is_in_database(change.field));
    }

    let structs = tables.map(|table| {
        let named = table.structs.iter().map(|structure| (&*structure.name, ()));
        named.filter(|(name, ())| database.structs.iter().any(|other| other.name == *name))
    });
    subjects.extend(compare_by_name("struct", structs, |_, _| ()));
    subjects
}

/// Gives each difference that `tables` declare its reason, and reports declarations that no longer
/// hold.
fn apply_declared_differences(subjects: &mut [Subject], tables: &Tables) {
    for (&id, reasons) in &tables.dxc_differences {
        let op = &tables.table()[id];
        let is_the_op = |subject: &&mut Subject| {
            subject.kind == "op" && op.names().any(|name| name == subject.name)
        };
        let Some(subject) = subjects.iter_mut().find(is_the_op) else { continue };
        let mut differing_fields = BTreeSet::new();
        for change in &mut subject.changes {
            let field = match change.field {
                ADDED | REMOVED => EXISTS,
                field => field,
            };
            differing_fields.insert(field);
            if let Some(reason) = reasons.get(field) {
                change.reason = Some(reason.clone());
                change.impact = Compatible;
            }
        }
        // Nothing else is compared for an op that only one table has.
        if differing_fields.contains(EXISTS) {
            continue;
        }
        for field in reasons.keys().filter(|field| !differing_fields.contains(*field)) {
            let message =
                format!("no longer differs in `{field}`; remove `differs_from_dxc.{field}`");
            subject.report("differs_from_dxc", Compatible, message);
        }
    }
}

/// Gives each addition the text that it has in the new table, ready to paste into the old one.
fn quote_additions(subjects: &mut [Subject], loaded: Pair<&Tables>) {
    let texts = loaded.new.origins().files.iter().map(|(_, _, text)| text);
    let documents: Vec<DocumentMut> = texts.filter_map(|text| text.parse().ok()).collect();
    for subject in subjects {
        if subject.changes.iter().any(|change| change.field == ADDED) {
            subject.entry = quote(subject, &documents, loaded.old.table());
        }
    }
}

fn quote(subject: &Subject, documents: &[DocumentMut], old: &Table) -> Option<String> {
    let Subject { kind, name, opcode, .. } = subject;
    let item = documents.iter().find_map(|document| document.get(kind)?.get(name))?;
    let mut text = String::new();
    if let Some(slot) = old.reserved.iter().find(|slot| Some(slot.opcode) == *opcode) {
        text += &format!("# Remove `{}` from [reserved].\n", slot.name);
    }
    match item {
        Item::Table(table) => text += &format!("[{kind}.{name}]\n{table}"),
        Item::Value(value) => text += &format!("# Under [{kind}]:\n# {name} ={value}\n"),
        Item::ArrayOfTables(forms) => {
            for form in forms {
                text += &format!("[[{kind}.{name}]]\n{form}");
            }
        }
        Item::None => return None,
    }
    Some(text)
}
