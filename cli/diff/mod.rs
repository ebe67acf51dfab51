//! `dxtab diff`: how two tables differ, and which differences break users.
//!
//! A difference breaks users if something that worked with the old table is refused by the new
//! one, or gets another name or number.
//!
//! Each module compares one kind of entry. It pairs the old entries with the new ones, and returns
//! a [`Subject`] for each pair, which lists the changes in words.

mod builtins;
mod clang;
mod dxc;
mod intrinsics;
mod llvm;
mod ops;
mod pair;
mod print;
mod resources;
mod subject;
mod types;

use dxtab_codegen::Tables;
use dxtab_table::Table;

use self::pair::Pair;
use self::subject::{Change, Impact, Subject};

/// The differences between two tables.
#[derive(Debug)]
pub struct Diff {
    subjects: Vec<Subject>,
    scope: Scope,
}

/// How much of two tables can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scope {
    Everything,
    /// One was imported from `DXIL.td`. What that file has no field for is not compared.
    WhatLlvmSays,
    /// One was imported from `hctdb.py`, which has only ops, as they are in the newest version.
    WhatDxcSays {
        database_is_new: bool,
    },
}

impl Diff {
    /// Compares ops by opcode, and everything else by name.
    pub fn new(old: &Tables, new: &Tables) -> Self {
        let scope = if old.imported != new.imported {
            Scope::WhatLlvmSays
        } else if old.is_dxc_database != new.is_dxc_database {
            Scope::WhatDxcSays { database_is_new: new.is_dxc_database }
        } else {
            Scope::Everything
        };
        let loaded = Pair { old, new };
        let tables = loaded.map(Tables::table);
        let mut subjects = ops::compare(tables, scope);
        match scope {
            Scope::Everything => {
                subjects.push(compare_newest_versions(tables));
                subjects.extend(types::compare(tables));
                subjects.extend(resources::compare(tables));
                subjects.extend(intrinsics::compare(tables));
                subjects.extend(builtins::compare(tables));
                subjects.extend(clang::compare(loaded));
                subjects.extend(llvm::compare(loaded, &subjects));
            }
            Scope::WhatLlvmSays => {
                subjects.extend(intrinsics::compare_mappings(tables, old.imported));
            }
            Scope::WhatDxcSays { database_is_new } => {
                dxc::compare(&mut subjects, loaded, database_is_new);
            }
        }
        subjects.retain(|subject| !subject.changes.is_empty());
        Self { subjects, scope }
    }

    /// How many of the differences break users.
    pub fn breaking_count(&self) -> usize {
        self.changes().filter(|change| change.is_breaking()).count()
    }

    fn changes(&self) -> impl Iterator<Item = &Change> {
        self.subjects.iter().flat_map(|subject| &subject.changes)
    }
}

fn compare_newest_versions(tables: Pair<&Table>) -> Subject {
    let newest = tables.map(Table::newest_version);
    let mut subject = Subject::new("DXIL", "versions", None);
    subject.compare_value("newest_version", Impact::breaking_if(newest.new < newest.old), newest);
    subject
}
