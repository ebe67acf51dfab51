//! `dxtab import`: turns TableGen's records into a table that gives the same `.inc` file, and DXC's
//! database into a table to compare with.
//!
//! The table is faithful even where the records are wrong. It is loaded before it is handed over,
//! and a warning names whatever it could not carry over, or `dxtab check` would refuse.

mod builtins;
mod document;
mod dxc;
mod intrinsics;
mod ops;
mod overloads;
mod program;
mod records;
mod structs;
mod tablegen;

use std::path::Path;

use dxtab_codegen::llvm::Backend;
use dxtab_codegen::{FORMAT, Loader, Tables};
use dxtab_table::source::decode;
use dxtab_table::{Diagnostic, Severity, Table};

use self::document::Document;
pub use self::dxc::from_hctdb;
use self::records::Records;
pub use self::tablegen::TableGen;

type Result<T> = std::result::Result<T, Diagnostic>;

/// A table, and what its reader should know.
#[derive(Debug)]
pub struct Imported {
    /// The table as TOML.
    pub table: String,
    pub warnings: Vec<Diagnostic>,
}

/// Imports the output of `llvm-tblgen --dump-json`, which messages call `name`.
///
/// The names of operands and the fields of structs, which `DXIL.td` lacks, come from `reference`.
pub fn from_json(name: &str, json: &[u8], reference: &Table) -> Result<Imported> {
    let text = decode(name, json)?;
    import(name, &Records::read(name, &text)?, reference)
}

/// Imports a `.td` file by running TableGen on it.
pub fn from_td(file: &Path, tablegen: &TableGen, reference: &Table) -> Result<Imported> {
    let dump = tablegen.dump(file)?;
    let name = file.to_string_lossy();
    let text = decode(&name, &dump.stdout)?;
    let records = Records::read(&name, &text)?.without_positions();
    let mut imported = import(&name, &records, reference)?;
    if let Some(warning) = dump.warning {
        imported.warnings.insert(0, warning);
    }
    Ok(imported)
}

fn import<'a>(name: &str, records: &'a Records<'a>, reference: &Table) -> Result<Imported> {
    let builtins = builtins::records(records)?;
    let has_ops = !records.of_class(ops::CLASS)?.is_empty();
    let functions = records.of_class(overloads::CLASS)?;
    // `DXIL.td` includes the intrinsics too, and then they are not what is being imported.
    let intrinsics = if has_ops { Vec::new() } else { intrinsics::records(records)? };
    if !has_ops && builtins.is_empty() && functions.is_empty() && intrinsics.is_empty() {
        let message = format!("`{name}` has no records of DXIL ops, intrinsics or builtins");
        let help = "import LLVM's `DXIL.td` or `Intrinsics.td`, or clang's `Builtins*.td` or \
                    `HLSLIntrinsics.td`";
        return Err(Diagnostic::error(message).help(help));
    }

    let mut warnings = Vec::new();
    let ops = if has_ops { Some(ops::read(records, &mut warnings)?) } else { None };
    let mut others = Document::default();
    builtins::write(&builtins, &mut others, &mut warnings)?;
    intrinsics::write(records, &intrinsics, &mut others)?;
    overloads::write(&functions, &mut others)?;

    let (table, errors) = match &ops {
        Some(ops) => write_with_ops(ops, &others, reference, &mut warnings),
        None => {
            let mut out = head();
            out.append(&others);
            let table = out.into_text();
            let errors = load(&table, reference).err().unwrap_or_default();
            (table, errors)
        }
    };
    let note = "the table has this from the records; mend it there before you emit";
    warnings.extend(errors.into_iter().map(|error| as_warning(error).note(note)));
    Ok(Imported { table, warnings })
}

fn head() -> Document {
    let mut out = Document::default();
    out.comment("Imported from TableGen's records by `dxtab import`. Edit it freely.");
    out.set("format", FORMAT);
    out
}

/// Returns the table and the errors that remain in it.
///
/// Only the loader knows which intrinsics can be an op's `from`. So each is first written as one,
/// and the table is written again until the loader refuses none of them.
fn write_with_ops(
    ops: &ops::Ops<'_>,
    others: &Document,
    reference: &Table,
    warnings: &mut Vec<Diagnostic>,
) -> (String, Vec<Diagnostic>) {
    let mut writer = ops::Writer::new(ops, reference);
    loop {
        let mut out = head();
        writer.write(&mut out);
        out.append(others);
        let table = out.into_text();
        let errors = match load(&table, reference) {
            Ok(tables) => check_round_trip(&tables, &ops.backend),
            Err(errors) if writer.revise(&errors, warnings) => continue,
            Err(errors) => errors,
        };
        warnings.extend(writer.warnings());
        return (table, errors);
    }
}

fn load(table: &str, reference: &Table) -> std::result::Result<Tables, Vec<Diagnostic>> {
    Ok(Loader::new().table("<imported table>", table).released(reference).load()?)
}

/// Returns errors unless the table gives LLVM just what the records do.
fn check_round_trip(tables: &Tables, wanted: &Backend) -> Vec<Diagnostic> {
    let given = match &tables.llvm {
        Ok(given) if given == wanted => return Vec::new(),
        Ok(given) => given,
        Err(errors) => return errors.clone(),
    };
    let what = match wanted.ops.iter().zip(&given.ops).find(|(wanted, given)| wanted != given) {
        Some((op, _)) => format!("rows for `{}`", op.name),
        None => "lists".to_owned(),
    };
    vec![Diagnostic::error(format!("the table gives LLVM other {what} than the records have"))]
}

fn as_warning(mut error: Diagnostic) -> Diagnostic {
    error.severity = Severity::Warning;
    error
}
