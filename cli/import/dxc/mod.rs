//! Turns DXC's database of ops, `hctdb.py`, into a table to compare others with.

mod database;
mod entry;
mod notation;

use std::path::Path;

use dxtab_codegen::FORMAT;
use dxtab_table::{Table, Version};
use rustc_hash::FxHashMap;

use self::database::Database;
use self::entry::Entry;
use super::document::{Document, dotted, number_table};
use super::structs::Structs;
use super::{Imported, Result, as_warning, load};

/// Imports DXC's `hctdb.py` by running it with `python`, or else with the Python on the `PATH`.
///
/// The fields of structs, which the database lacks, come from `reference`.
pub fn from_hctdb(file: &Path, python: Option<&Path>, reference: &Table) -> Result<Imported> {
    let mut warnings = Vec::new();
    let database = Database::read(file, python, &mut warnings)?;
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
        out.string("newest_version", format!("1.{newest}"));
    }
    write_ops(&entries, reference, &mut out);
    write_reserved(&database, &mut out);
    write_enums(&database, &mut out);
    structs.write(&mut out);

    let table = out.into_text();
    if let Err(errors) = load(&table, reference) {
        let note = "the table has this from the database; mend it there before you compare";
        warnings.extend(errors.into_iter().map(|error| as_warning(error).note(note)));
    }
    Ok(Imported { table, warnings })
}

fn write_ops(entries: &[Entry<'_>], reference: &Table, out: &mut Document) {
    let mut first_of_class = FxHashMap::default();
    for entry in entries {
        let first = first_of_class.entry(&entry.op.class).or_insert(entry);
        let is_unlike_class = first.declaration() != entry.declaration();
        entry.write(is_unlike_class, reference, out);
    }
}

fn write_reserved(database: &Database, out: &mut Document) {
    out.section(&["reserved"]);
    for slot in database.ops.iter().filter(|op| op.reserved) {
        out.set(&dotted(&[&slot.name]), entry::spell_opcode(slot.opcode));
    }
}

fn write_enums(database: &Database, out: &mut Document) {
    for (name, values) in &database.enums {
        out.section(&["enum", name]);
        // The database gives an enum no type, so it takes that of its first use.
        let mut operands = database.ops.iter().flat_map(|op| &op.operands);
        if let Some(operand) = operands.find(|operand| operand.values.as_ref() == Some(name)) {
            out.string("type", entry::signless(&operand.ty));
        }
        out.set("values", number_table(values));
    }
}
