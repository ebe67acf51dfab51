//! Turns TableGen's records into a table that gives the same `.inc` file, and DXC's database into
//! one to compare with.
//!
//! The table is faithful even where the records are wrong. It is loaded before it is handed over,
//! and whatever it could not carry over, or `dxtab check` would refuse, is named in a warning.

mod builtins;
mod document;
mod dxc;
mod intrinsics;
mod ops;
mod overloads;
mod plan;
mod program;
mod read_ops;
mod records;
mod run;
mod structs;

use std::collections::BTreeMap;
use std::path::Path;

use dxtab_codegen::FORMAT;
use dxtab_codegen::llvm::Backend;
use dxtab_codegen::{Loader, Tables};
use dxtab_table::source::decode;
use dxtab_table::{Diagnostic, Table};

use document::Document;
use records::{Read, Record, Records};
pub use run::TableGen;

/// What messages call the table while it is being written.
const TABLE_NAME: &str = "<imported table>";

/// A table, and what its reader should know.
#[derive(Debug)]
pub struct Imported {
    /// The table as TOML.
    pub table: String,
    pub warnings: Vec<Diagnostic>,
}

/// Imports the output of `llvm-tblgen --dump-json`, which messages call `name`.
///
/// `reference` lends the names of operands and the fields of structs, which `DXIL.td` lacks.
pub fn from_json(name: &str, json: &[u8], reference: &Table) -> Result<Imported, Diagnostic> {
    import(name, json, true, reference).map_err(|error| *error)
}

/// Imports a `.td` file by running TableGen on it.
pub fn from_td(
    file: &Path,
    tablegen: &TableGen,
    reference: &Table,
) -> Result<Imported, Diagnostic> {
    let (json, warning) = tablegen.dump(file).map_err(|error| *error)?;
    let imported = import(&file.to_string_lossy(), &json, false, reference);
    let mut imported = imported.map_err(|error| *error)?;
    imported.warnings.splice(..0, warning);
    Ok(imported)
}

/// Imports DXC's `hctdb.py` by running it with `python`, or else with the Python on the `PATH`.
///
/// `reference` lends the fields of structs, which the database lacks.
pub fn from_hctdb(
    file: &Path,
    python: Option<&Path>,
    reference: &Table,
) -> Result<Imported, Diagnostic> {
    dxc::import(file, python, reference).map_err(|error| *error)
}

fn import(name: &str, json: &[u8], shown: bool, reference: &Table) -> Read<Imported> {
    let text = decode(name, json)?;
    let records = Records::read(name, &text, shown)?;
    let mut warnings = Vec::new();
    let builtins = builtins::records(&records)?;
    let has_ops = !records.of_class("DXILOp")?.is_empty();
    let functions = records.of_class(overloads::CLASS)?;
    // `DXIL.td` includes the intrinsics too, and then they are not what is being imported.
    let intrinsics = if has_ops { Vec::new() } else { intrinsics::records(&records)? };
    if !has_ops && builtins.is_empty() && functions.is_empty() && intrinsics.is_empty() {
        let message = format!("`{name}` has no records of DXIL ops, intrinsics or builtins");
        let help = "import LLVM's `DXIL.td` or `Intrinsics.td`, or clang's `Builtins*.td` or \
                    `HLSLIntrinsics.td`";
        return Err(Diagnostic::error(message).help(help).into());
    }
    let ops = has_ops.then(|| read_ops::read(&records, &mut warnings)).transpose()?;
    let mut writer = ops.as_ref().map(|ops| ops::Writer::new(ops, reference));
    let mut tail = Document::default();
    builtins::write(&builtins, &mut tail, &mut warnings)?;
    intrinsics::write(&records, &intrinsics, &mut tail)?;
    overloads::write(&functions, &mut tail)?;

    // The loader alone knows which intrinsics can be a `from`, so its errors guide the writer.
    let (table, loaded) = loop {
        let mut out = Document::default();
        out.comment("Imported from TableGen's records by `dxtab import`. Edit it freely.");
        out.set("format", FORMAT);
        writer.iter_mut().for_each(|writer| writer.write(&mut out));
        let table = out.text + &tail.text;
        let loaded =
            Loader::new().table(TABLE_NAME, &table).released(reference).load().map_err(Vec::from);
        let errors = loaded.as_ref().err().into_iter().flatten();
        let avoided = errors.filter(|error| {
            writer.as_mut().is_some_and(|writer| writer.avoid(error, &mut warnings))
        });
        if avoided.count() == 0 {
            break (table, loaded);
        }
    };
    warnings.extend(writer.iter().flat_map(ops::Writer::warnings));
    let errors = loaded.and_then(|tables| compare(&tables, ops.as_ref().map(|ops| &ops.backend)));
    warnings.extend(errors.err().into_iter().flatten().map(|mut error| {
        error.severity = dxtab_table::Severity::Warning;
        error.note("the table has this from the records; mend it there before you emit")
    }));
    Ok(Imported { table, warnings })
}

/// Makes sure that the table gives LLVM what the records do.
fn compare(tables: &Tables, wanted: Option<&Backend>) -> Result<(), Vec<Diagnostic>> {
    let Some(wanted) = wanted else { return Ok(()) };
    let given = tables.llvm.as_ref().map_err(Clone::clone)?;
    if given == wanted {
        return Ok(());
    }
    let differing = wanted.ops.iter().zip(&given.ops).find(|(wanted, given)| wanted != given);
    let what = differing.map_or("lists".into(), |(op, _)| format!("rows for `{}`", op.name));
    Err(vec![Diagnostic::error(format!("the table gives LLVM other {what} than the records have"))])
}

/// A field that TableGen's generator does not read has no key in a table.
fn warn_of_other_fields(records: &[Record<'_>], read: &[&str], warnings: &mut Vec<Diagnostic>) {
    let mut fields = BTreeMap::new();
    for record in records {
        for field in record.other_fields(read) {
            fields.entry(field).or_insert((record, 0)).1 += 1;
        }
    }
    warnings.extend(fields.into_iter().map(|(field, (first, count))| {
        let warning = first.warning(format!("has the field `{field}`, which is left out"));
        warning.note(format!("{count} record(s) have it; it has no part in the `.inc` file"))
    }));
}
