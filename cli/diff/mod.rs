//! `dxtab diff`: how two tables differ, and which differences break users.
//!
//! A difference breaks users if something that worked with the old table is refused by the new
//! one, or gets another name or number.

mod builtins;
mod clang;
mod dxc;
mod intrinsics;
mod llvm;
mod ops;
mod print;
mod resources;
mod types;

use std::collections::BTreeSet;
use std::fmt::Display;

use dxtab_codegen::Tables;
use dxtab_codegen::catalog::words;
use dxtab_table::model::{Timeline, TypeSet, Versions, joined};
use dxtab_table::{StageSet, Table, Version};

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
    /// One was imported from `DXIL.td`, whose silence on most things is not a difference.
    WhatLlvmSays,
    /// One was imported from `hctdb.py`, which has only ops, as they are in the newest version.
    WhatDxcSays {
        database_is_new: bool,
    },
}

/// An op, intrinsic or other entry, with what changed in it.
#[derive(Debug)]
struct Subject {
    kind: &'static str,
    name: String,
    opcode: Option<u32>,
    changes: Vec<Change>,
    /// The text to paste, if DXC's database has the subject and the old table lacks it.
    entry: Option<String>,
}

#[derive(Debug)]
struct Change {
    /// What changed, as a word for programs.
    field: &'static str,
    breaking: bool,
    message: String,
    /// Why the table means to differ from DXC's database in this.
    reason: Option<String>,
}

const ADDED: &str = "added";

impl Diff {
    /// Compares ops by opcode, and everything else by name.
    pub fn new(old: &Tables, new: &Tables) -> Self {
        let both = Pair { old, new };
        let scope = if old.imported != new.imported {
            Scope::WhatLlvmSays
        } else if old.is_dxc_database != new.is_dxc_database {
            Scope::WhatDxcSays { database_is_new: new.is_dxc_database }
        } else {
            Scope::Everything
        };
        let tables = both.map(Tables::table);
        let mut subjects = ops::compare(tables, scope);
        match scope {
            Scope::Everything => {
                subjects.push(compare_versions(tables));
                subjects.extend(types::compare(tables));
                subjects.extend(resources::compare(tables));
                subjects.extend(intrinsics::compare(tables));
                subjects.extend(builtins::compare(tables));
                subjects.extend(clang::compare(both));
                subjects.extend(llvm::compare(both, &subjects));
            }
            Scope::WhatLlvmSays => {
                subjects.extend(intrinsics::compare_mappings(tables, old.imported));
            }
            Scope::WhatDxcSays { database_is_new } => {
                dxc::complete(&mut subjects, both, database_is_new);
            }
        }
        subjects.retain(|subject| !subject.changes.is_empty());
        Self { subjects, scope }
    }

    /// How many of the differences break users.
    pub fn breaks(&self) -> usize {
        self.changes().filter(|(_, change)| change.breaking).count()
    }

    fn changes(&self) -> impl Iterator<Item = (&Subject, &Change)> {
        self.subjects
            .iter()
            .flat_map(|subject| subject.changes.iter().map(move |change| (subject, change)))
    }
}

fn compare_versions(tables: Pair<&Table>) -> Subject {
    let newest = tables.map(Table::newest_version);
    let mut subject = Subject::new("DXIL", "versions", None);
    subject.value("newest_version", newest.new < newest.old, newest);
    subject
}

/// One thing, in the old table and in the new.
#[derive(Clone, Copy, Debug)]
struct Pair<T> {
    old: T,
    new: T,
}

impl<T> Pair<T> {
    fn map<U>(self, mut each: impl FnMut(T) -> U) -> Pair<U> {
        Pair { old: each(self.old), new: each(self.new) }
    }

    fn zip<U>(self, other: Pair<U>) -> Pair<(T, U)> {
        Pair { old: (self.old, other.old), new: (self.new, other.new) }
    }

    fn differs(&self) -> bool
    where
        T: PartialEq,
    {
        self.old != self.new
    }
}

impl Pair<Versions> {
    /// Outside these, a difference follows from the change in versions and is not told again.
    fn common(self) -> Vec<Version> {
        self.old.iter().filter(|&version| self.new.contains(version)).collect()
    }
}

/// Pairs entries by name, and has `compare` look into those that both tables have.
fn by_name<'t, T>(
    kind: &'static str,
    entries: Pair<impl Iterator<Item = (&'t str, T)>>,
    compare: impl Fn(&mut Subject, Pair<T>),
) -> Vec<Subject> {
    let Pair { mut old, mut new } = entries.map(std::collections::BTreeMap::from_iter);
    let names: BTreeSet<_> = old.keys().chain(new.keys()).copied().collect();
    let subject = |name: &str| {
        let mut subject = Subject::new(kind, name, None);
        match (old.remove(name), new.remove(name)) {
            (Some(old), Some(new)) => compare(&mut subject, Pair { old, new }),
            (Some(_), None) => subject.say("removed", true, "removed"),
            _ => subject.say(ADDED, false, ADDED),
        }
        subject
    };
    names.into_iter().map(subject).collect()
}

impl Subject {
    fn new(kind: &'static str, name: &str, opcode: Option<u32>) -> Self {
        Self { kind, name: name.into(), opcode, changes: Vec::new(), entry: None }
    }

    fn say(&mut self, field: &'static str, breaking: bool, message: impl Into<String>) {
        self.changes.push(Change { field, breaking, message: message.into(), reason: None });
    }

    fn value(
        &mut self,
        field: &'static str,
        breaking: bool,
        values: Pair<impl Display + PartialEq>,
    ) {
        if values.differs() {
            let Pair { old, new } = values;
            self.say(field, breaking, format!("{field} changed from `{old}` to `{new}`"));
        }
    }

    fn doc(&mut self, docs: Pair<&str>) {
        if docs.differs() {
            self.say("doc", false, "description changed");
        }
    }

    /// Compares two sets of words. `breaking` says whether it breaks users to lose one.
    fn members(
        &mut self,
        field: &'static str,
        noun: &str,
        breaking: bool,
        sets: Pair<BTreeSet<String>>,
    ) {
        const MOST_LISTED: usize = 8;
        let Pair { old, new } = &sets;
        for (verb, breaking, only) in [("loses", breaking, old - new), ("gains", false, new - old)]
        {
            let listed = joined(only.iter().take(MOST_LISTED).map(|word| format!("`{word}`")));
            let rest = only
                .len()
                .checked_sub(MOST_LISTED + 1)
                .map(|more| format!(" and {} more", more + 1));
            if !only.is_empty() {
                self.say(
                    field,
                    breaking,
                    format!("{verb} {noun} {listed}{}", rest.unwrap_or_default()),
                );
            }
        }
    }

    fn versions(&mut self, versions: Pair<Vec<Version>>) {
        if versions.differs() {
            let breaking = versions.old.iter().any(|version| !versions.new.contains(version));
            let Pair { old, new } = versions.map(|versions| words::models(&versions));
            self.say("versions", breaking, format!("shader models changed from {old} to {new}"));
        }
    }

    fn stages(&mut self, versions: &[Version], stages: Pair<&Timeline<StageSet>>) {
        let Pair { old, new } = stages;
        for (verb, breaking, has, lacks) in [("loses", true, old, new), ("gains", false, new, old)]
        {
            let only = versions
                .iter()
                .map(|&version| (version, has.at(version).without(lacks.at(version)).iter()));
            for (when, stages) in words::by_version(only) {
                let noun = if stages.len() == 1 { "stage" } else { "stages" };
                self.say(
                    "stages",
                    breaking,
                    format!("{verb} the {noun} {}{}", joined(stages), limited(&when, versions)),
                );
            }
        }
    }

    /// `of` says whose overloads these are, where there are several variables or forms.
    fn overloads(
        &mut self,
        of: &str,
        versions: &[Version],
        types: impl Fn(Version) -> Pair<TypeSet>,
    ) {
        for (verb, breaking) in [("loses", true), ("gains", false)] {
            let only = versions.iter().map(|&version| {
                let Pair { old, new } = types(version);
                (version, if breaking { old.without(new) } else { new.without(old) })
            });
            for (types, when) in words::types_by_version(only) {
                let message = format!(
                    "{verb} overloads{of}: {}{}",
                    words::types(types),
                    limited(&when, versions)
                );
                self.say("overloads", breaking, message);
            }
        }
    }
}

/// Names the versions of a change, unless it is in all of them.
fn limited(when: &[Version], all: &[Version]) -> String {
    if when == all { String::new() } else { format!(" (shader model {})", words::models(when)) }
}

fn set(words: impl IntoIterator<Item = impl ToString>) -> BTreeSet<String> {
    words.into_iter().map(|word| word.to_string()).collect()
}
