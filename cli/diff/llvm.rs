//! What LLVM's back end is told, where that does not follow from a change in the ops.

use std::collections::BTreeSet;

use dxtab_codegen::Tables;
use dxtab_codegen::llvm::{Backend, Operation};

use super::{Pair, Subject};

/// `told` are the differences so far.
pub(super) fn compare(tables: Pair<&Tables>, told: &[Subject]) -> Vec<Subject> {
    let (Ok(old), Ok(new), true) =
        (&tables.old.llvm, &tables.new.llvm, tables.old.has_llvm_section)
    else {
        return Vec::new();
    };
    let breaks = |subject: &&Subject| subject.changes.iter().any(|change| change.breaking);
    let broken: BTreeSet<_> = told.iter().filter(breaks).filter_map(|it| it.opcode).collect();
    let is_alone = told.iter().all(|subject| subject.changes.is_empty());
    let ops = tables.old.table().ops.iter().filter(|op| !broken.contains(&op.opcode)).map(|op| {
        let mut subject = Subject::new("llvm", &op.name, Some(op.opcode));
        match (find(old, op.opcode), find(new, op.opcode)) {
            (Some(_), None) => subject.say("ops", true, "LLVM no longer gets it"),
            (None, Some(_)) => subject.say("ops", false, "LLVM now gets it"),
            (Some(old), Some(new)) => {
                let pair = Pair { old, new };
                subject.value("name", true, pair.map(|op| &op.name));
                subject.value("signature", true, pair.map(|op| op.signature.join(", ")));
                if is_alone && subject.changes.is_empty() && pair.differs() {
                    subject.say("rows", false, "LLVM gets other rows for it");
                }
            }
            (None, None) => {}
        }
        subject
    });
    ops.collect()
}

fn find(backend: &Backend, opcode: u32) -> Option<&Operation> {
    backend.ops.binary_search_by_key(&opcode, |op| op.opcode).ok().map(|at| &backend.ops[at])
}
