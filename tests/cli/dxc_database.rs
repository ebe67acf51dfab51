//! `dxtab diff` against a table that was imported from DXC's database. The import needs Python, so
//! its tests are with the tools.

use crate::support::{Scratch, dxtab, read};

const OWN: &str = "tests/dxc/own.toml";
const IMPORTED: &str = "tests/dxc/imported.toml";

#[test]
fn differences_come_with_their_reasons_and_entries() {
    let diff = dxtab(["diff", OWN, IMPORTED]).succeeds();
    snapbox::assert_data_eq!(diff.stdout, snapbox::file!["../dxc/diff.txt"].raw());
}

#[test]
fn pasted_entries_leave_nothing_to_add() {
    let diff = dxtab(["diff", "--json", OWN, IMPORTED]).succeeds().json();
    let mut table = read(OWN).replace("Reserved1 = 227\n", "");
    for change in diff["changes"].as_array().unwrap() {
        table += change["entry"].as_str().unwrap_or_default();
    }
    let scratch = Scratch::new();
    let pasted = scratch.write("pasted.toml", table);
    let again = dxtab(["diff", "--json"]).arg(pasted).arg(IMPORTED).succeeds().json();
    let changes = again["changes"].as_array().unwrap().iter();
    let left: Vec<_> = changes.filter(|change| change["reason"].is_null()).collect();
    let fields: Vec<_> = left.iter().map(|change| &change["field"]).collect();
    assert_eq!(fields, ["differs_from_dxc", "stages"]);
}

#[test]
fn declarations_hold_in_either_direction() {
    let diff = dxtab(["diff", "--json", IMPORTED, OWN]).refuses().json();
    let changes = diff["changes"].as_array().unwrap().iter();
    let declared: Vec<_> = changes.filter(|change| change["reason"].is_string()).collect();
    assert!(declared.iter().all(|change| change["breaking"] == false));
    let names: Vec<_> = declared.iter().map(|change| &change["name"]).collect();
    assert_eq!(names, ["CreateHandle", "Ours"]);
}

#[test]
fn a_declaration_names_a_field_that_is_compared() {
    let scratch = Scratch::new();
    let table = scratch.write("own.toml", read(OWN).replace("dxc.versions", "dxc.version"));
    dxtab(["check", "--table"]).arg(table).refuses().says("unknown field `version`");
}

#[test]
fn the_import_says_that_it_needs_python() {
    let scratch = Scratch::new();
    let import = dxtab(["import", "tests/dxc/hctdb.py"]).env("PATH", scratch.path(""));
    import.refuses().says("needs Python 3").says("--python");
}
