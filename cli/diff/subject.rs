//! The changes in one entry, and the comparisons that all kinds of entry share.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use dxtab_codegen::catalog::words;
use dxtab_table::model::{Timeline, TypeSet, joined};
use dxtab_table::{StageSet, Version};

use super::pair::Pair;

/// The `field` of a change that adds a whole entry.
pub(super) const ADDED: &str = "added";
/// The `field` of a change that removes a whole entry.
pub(super) const REMOVED: &str = "removed";

/// The most members of a set that a message lists.
const MAX_LISTED: usize = 8;

/// An op, intrinsic or other entry, with what changed in it.
#[derive(Debug)]
pub(super) struct Subject {
    pub kind: &'static str,
    pub name: String,
    pub opcode: Option<u32>,
    pub changes: Vec<Change>,
    /// The text to paste, if DXC's database has the subject and the old table lacks it.
    pub entry: Option<String>,
}

#[derive(Debug)]
pub(super) struct Change {
    /// What changed, as a word for programs.
    pub field: &'static str,
    pub impact: Impact,
    pub message: String,
    /// The reason that the table gives for differing from DXC's database in this.
    pub reason: Option<String>,
}

/// What a change means for those who use the old table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Impact {
    Breaking,
    Compatible,
}

impl Impact {
    pub fn breaking_if(condition: bool) -> Self {
        if condition { Self::Breaking } else { Self::Compatible }
    }
}

impl Change {
    pub fn is_breaking(&self) -> bool {
        self.impact == Impact::Breaking
    }
}

/// Pairs entries by name, and calls `compare` on those that both tables have.
pub(super) fn compare_by_name<'t, T>(
    kind: &'static str,
    entries: Pair<impl Iterator<Item = (&'t str, T)>>,
    compare: impl Fn(&mut Subject, Pair<T>),
) -> Vec<Subject> {
    let Pair { mut old, mut new } = entries.map(BTreeMap::from_iter);
    let names: BTreeSet<_> = old.keys().chain(new.keys()).copied().collect();
    let mut subjects = Vec::new();
    for name in names {
        let mut subject = Subject::new(kind, name, None);
        match (old.remove(name), new.remove(name)) {
            (Some(old), Some(new)) => compare(&mut subject, Pair { old, new }),
            (Some(_), None) => subject.report(REMOVED, Impact::Breaking, "removed"),
            (None, _) => subject.report(ADDED, Impact::Compatible, "added"),
        }
        subjects.push(subject);
    }
    subjects
}

impl Subject {
    pub fn new(kind: &'static str, name: &str, opcode: Option<u32>) -> Self {
        Self { kind, name: name.into(), opcode, changes: Vec::new(), entry: None }
    }

    pub fn report(&mut self, field: &'static str, impact: Impact, message: impl Into<String>) {
        self.changes.push(Change { field, impact, message: message.into(), reason: None });
    }

    pub fn compare_value(
        &mut self,
        field: &'static str,
        impact: Impact,
        values: Pair<impl Display + PartialEq>,
    ) {
        if values.differs() {
            let Pair { old, new } = values;
            self.report(field, impact, format!("{field} changed from `{old}` to `{new}`"));
        }
    }

    pub fn compare_doc(&mut self, docs: Pair<impl PartialEq>) {
        if docs.differs() {
            self.report("doc", Impact::Compatible, "description changed");
        }
    }

    /// Reports "loses `noun` ..." with the impact `of_loss`, and "gains `noun` ...".
    pub fn compare_sets(
        &mut self,
        field: &'static str,
        noun: &str,
        of_loss: Impact,
        sets: Pair<BTreeSet<String>>,
    ) {
        let Pair { old: lost, new: gained } = sets.without_common();
        if !lost.is_empty() {
            self.report(field, of_loss, format!("loses {noun} {}", listed(&lost)));
        }
        if !gained.is_empty() {
            self.report(field, Impact::Compatible, format!("gains {noun} {}", listed(&gained)));
        }
    }

    /// Callers compare the rest of an entry only in the versions that both have, since any other
    /// difference follows from this one.
    pub fn compare_versions(&mut self, versions: Pair<impl IntoIterator<Item = Version>>) {
        let versions = versions.map(Vec::from_iter);
        if versions.differs() {
            let loses_one = versions.old.iter().any(|version| !versions.new.contains(version));
            let Pair { old, new } = versions.map(|versions| words::models(&versions));
            let message = format!("shader models changed from {old} to {new}");
            self.report("versions", Impact::breaking_if(loses_one), message);
        }
    }

    pub fn compare_stages(&mut self, versions: &[Version], stages: Pair<&Timeline<StageSet>>) {
        let directions = [
            ("loses", Impact::Breaking, stages.old, stages.new),
            ("gains", Impact::Compatible, stages.new, stages.old),
        ];
        for (verb, impact, with, without) in directions {
            let differences = versions.iter().map(|&version| {
                let difference = with.at(version).without(without.at(version));
                (version, difference.iter())
            });
            for (when, stages) in words::by_version(differences) {
                let noun = if stages.len() == 1 { "stage" } else { "stages" };
                let when = version_suffix(&when, versions);
                self.report(
                    "stages",
                    impact,
                    format!("{verb} the {noun} {}{when}", joined(stages)),
                );
            }
        }
    }

    /// `owner` follows "overloads" in a message. It names the variable or the form, where there
    /// are several.
    pub fn compare_overloads(
        &mut self,
        owner: &str,
        versions: &[Version],
        types_at: impl Fn(Version) -> Pair<TypeSet>,
    ) {
        let mut lost = Vec::new();
        let mut gained = Vec::new();
        for &version in versions {
            let Pair { old, new } = types_at(version);
            lost.push((version, old.without(new)));
            gained.push((version, new.without(old)));
        }
        let directions = [("loses", Impact::Breaking, lost), ("gains", Impact::Compatible, gained)];
        for (verb, impact, differences) in directions {
            for (types, when) in words::types_by_version(differences) {
                let types = words::types(types);
                let when = version_suffix(&when, versions);
                self.report("overloads", impact, format!("{verb} overloads{owner}: {types}{when}"));
            }
        }
    }
}

/// Names the versions in which a change holds, unless it holds in `all`.
pub(super) fn version_suffix(when: &[Version], all: &[Version]) -> String {
    if when == all { String::new() } else { format!(" (shader model {})", words::models(when)) }
}

/// The first few members, and the number of the others.
fn listed(members: &BTreeSet<String>) -> String {
    let mut text = joined(members.iter().take(MAX_LISTED).map(|member| format!("`{member}`")));
    if members.len() > MAX_LISTED {
        text += &format!(" and {} more", members.len() - MAX_LISTED);
    }
    text
}
