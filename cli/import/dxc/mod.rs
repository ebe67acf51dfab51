//! Turns DXC's database of ops, `hctdb.py`, into a table to compare others with.

mod database;
mod entry;
mod notation;

use std::path::Path;

use dxtab_codegen::FORMAT;
use dxtab_codegen::Loader;
use dxtab_table::{Diagnostic, Severity, Table, Version};
use rustc_hash::FxHashMap;

use super::document::{Document, inline_table, key};
use super::records::Read;
use super::structs::Structs;
use super::{Imported, TABLE_NAME};
use database::Database;
use entry::Entry;

pub(super) fn import(file: &Path, python: Option<&Path>, reference: &Table) -> Read<Imported> {
    let (database, warning) = Database::read(file, python)?;
    let mut warnings = Vec::from_iter(warning);
    let mut structs = Structs::new(reference);
    let mut entries = Vec::new();
    for op in database.ops.iter().filter(|op| !op.reserved) {
        entries.push(Entry::new(op, &mut structs, &mut warnings)?);
    }
    warnings.extend(structs.warnings());

    let mut out = Document::default();
    out.comment("Imported from DXC's database by `dxtab import`, for `dxtab diff`.");
    out.comment("The database gives each op the overloads and stages of the newest version.");
    out.set("format", FORMAT);
    out.string("imported_from", "dxc");
    let newest = database.ops.iter().map(|op| op.since).max().unwrap_or_default();
    if newest > Version::NEWEST.minor() {
        out.string("newest_version", &format!("1.{newest}"));
    }
    write_ops(&entries, reference, &mut out);
    write_reserved(&database, &mut out);
    write_enums(&database, &mut out);
    structs.write(&mut out);

    let loaded = Loader::new().table(TABLE_NAME, &out.text).released(reference).load();
    warnings.extend(loaded.err().into_iter().flat_map(Vec::from).map(as_warning));
    Ok(Imported { table: out.text, warnings })
}

fn as_warning(mut error: Diagnostic) -> Diagnostic {
    error.severity = Severity::Warning;
    error.note("the table has this from the database; mend it there before you compare")
}

fn write_ops(entries: &[Entry<'_>], reference: &Table, out: &mut Document) {
    let mut first_of_class = FxHashMap::default();
    for entry in entries {
        let first = first_of_class.entry(&entry.op.class).or_insert(entry);
        let is_odd = first.declaration() != entry.declaration();
        entry.write(is_odd, reference, out);
    }
}

fn write_reserved(database: &Database, out: &mut Document) {
    out.section(&["reserved"], None);
    for slot in database.ops.iter().filter(|op| op.reserved) {
        out.set(&key(&slot.name), entry::opcode(slot.opcode));
    }
}

fn write_enums(database: &Database, out: &mut Document) {
    for (name, values) in &database.enums {
        out.section(&["enum", name], None);
        // An enum has no type of its own there, so it takes that of its first use.
        let mut operands = database.ops.iter().flat_map(|op| &op.operands);
        if let Some(operand) = operands.find(|operand| operand.values.as_ref() == Some(name)) {
            out.string("type", &entry::signless(&operand.ty));
        }
        let values = values.iter().map(|(name, value)| (&**name, value.to_string()));
        out.set("values", inline_table(values));
    }
}
