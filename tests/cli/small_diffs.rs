//! The generated files that are committed can be reviewed, and merged.

use std::collections::HashMap;

use dxtab_codegen::{GeneratedFile, Loader};

use crate::support::read;

/// Its opcode is among the others, and its class, builtin and overloads sort before most.
const NEW_OP: &str = r#"
[op.Aardvark]
opcode = 0x7000_0000
subject = "Bits"
doc = "Counts the aardvarks."
sig = "(value: T) -> u32"
overloads.T = ["i16", "i64"]
memory = "none"
from = "dx.aardvark"
builtin = true
"#;

fn generated(ops: String) -> Vec<GeneratedFile> {
    let loader = Loader::new().table("ops.toml", ops).table("builtins.toml", read("builtins.toml"));
    loader.load().unwrap().committed_files().unwrap()
}

/// The lines that one text has more often than the other.
fn changed_lines(old: &str, new: &str) -> usize {
    let mut counts = HashMap::<&str, isize>::new();
    for line in old.lines() {
        *counts.entry(line).or_default() -= 1;
    }
    for line in new.lines() {
        *counts.entry(line).or_default() += 1;
    }
    counts.values().map(|count| count.unsigned_abs()).sum()
}

#[test]
fn a_new_op_changes_few_lines() {
    let old = generated(read("ops.toml"));
    let new = generated(read("ops.toml") + NEW_OP);
    let changes =
        old.iter().zip(&new).map(|(old, new)| (&new.path, changed_lines(&old.text, &new.text)));
    let changes: Vec<_> = changes.collect();
    let total: usize = changes.iter().map(|(_, count)| count).sum();
    assert!((1..=150).contains(&total), "{changes:?}");
}

#[test]
fn the_static_table_is_short_and_names_what_it_refers_to() {
    let text = read("runtime/src/generated/table.rs");
    assert!(text.lines().count() < 10_000, "{} lines", text.lines().count());
    for id in ["OpId(", "EnumId(", "StructId(", "RequirementId(", "ResourceSetId("] {
        assert!(!text.contains(id), "{id}");
    }
}
