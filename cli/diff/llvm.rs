//! Compares what LLVM's back end gets, and reports what does not follow from a change in the ops.

use std::collections::BTreeSet;

use dxtab_codegen::Tables;
use dxtab_codegen::llvm::{Backend, Operation};

use super::pair::Pair;
use super::subject::Impact::{Breaking, Compatible};
use super::subject::{Change, Subject};

/// `reported` holds the differences that were found in the rest of the tables.
pub(super) fn compare(tables: Pair<&Tables>, reported: &[Subject]) -> Vec<Subject> {
    if !tables.old.has_llvm_section {
        return Vec::new();
    }
    let (Ok(old), Ok(new)) = (&tables.old.llvm, &tables.new.llvm) else { return Vec::new() };
    let broken_opcodes: BTreeSet<_> = reported
        .iter()
        .filter(|subject| subject.changes.iter().any(Change::is_breaking))
        .filter_map(|subject| subject.opcode)
        .collect();
    let nothing_else_changed = reported.iter().all(|subject| subject.changes.is_empty());

    let mut subjects = Vec::new();
    for op in tables.old.table().ops.iter().filter(|op| !broken_opcodes.contains(&op.opcode)) {
        let mut subject = Subject::new("llvm", &op.name, Some(op.opcode));
        match (find(old, op.opcode), find(new, op.opcode)) {
            (Some(_), None) => subject.report("ops", Breaking, "LLVM no longer gets it"),
            (None, Some(_)) => subject.report("ops", Compatible, "LLVM now gets it"),
            (Some(old), Some(new)) => {
                let ops = Pair { old, new };
                subject.compare_value("name", Breaking, ops.map(|op| &op.name));
                subject.compare_value("signature", Breaking, ops.map(|op| op.signature.join(", ")));
                if nothing_else_changed && subject.changes.is_empty() && ops.differs() {
                    subject.report("rows", Compatible, "LLVM gets other rows for it");
                }
            }
            (None, None) => {}
        }
        subjects.push(subject);
    }
    subjects
}

fn find(backend: &Backend, opcode: u32) -> Option<&Operation> {
    let index = backend.ops.binary_search_by_key(&opcode, |op| op.opcode).ok()?;
    Some(&backend.ops[index])
}
