//! The rows that an op's ordinary keys give. The importer writes overrides where these fall short.

use std::collections::BTreeSet;

use dxtab_table::model::{Memory, OpFlag, ScalarSet, Versions};
use dxtab_table::{StageSet, Version};

use super::{ALL_STAGES, Meaning, REMOVED, Release, Rows};

pub fn stage_rows(versions: Versions, at: impl Fn(Version) -> StageSet) -> Rows {
    let mut rows = changes(versions, at, |stages| match stages {
        StageSet::ALL => [ALL_STAGES.into()].into(),
        StageSet::NONE => [REMOVED.into()].into(),
        _ => stages.iter().map(|stage| stage.name().into()).collect(),
    });
    if let Some(end) = versions.before {
        rows.push((end.into(), [REMOVED.into()].into()));
    }
    rows
}

pub fn overload_rows(versions: Versions, at: impl Fn(Version) -> ScalarSet) -> Rows {
    changes(versions, at, |types| types.iter().map(|scalar| scalar.to_string()).collect())
}

/// Those of the back end's attributes that hold for an op.
pub fn attribute_set(known: &[String], memory: Memory, flags: &[OpFlag]) -> BTreeSet<String> {
    let holds = |name: &&String| match Meaning::of(name) {
        Some(Meaning::Memory(effect)) => effect == memory,
        Some(Meaning::Flag(flag)) => flags.contains(&flag),
        None => false,
    };
    known.iter().filter(holds).cloned().collect()
}

/// An op without attributes has no row, unless the table states the row's version.
pub fn attribute_rows(set: BTreeSet<String>, since: Version, stated: Option<Release>) -> Rows {
    match stated {
        Some(version) => vec![(version, set)],
        None if set.is_empty() => Vec::new(),
        None => vec![(since.into(), set)],
    }
}

/// A row for each version in which the fact changes.
fn changes<T: Copy + PartialEq>(
    versions: Versions,
    at: impl Fn(Version) -> T,
    names: impl Fn(T) -> BTreeSet<String>,
) -> Rows {
    let mut facts: Vec<_> = versions.iter().map(|version| (version, at(version))).collect();
    facts.dedup_by_key(|&mut (_, fact)| fact);
    facts.into_iter().map(|(version, fact)| (version.into(), names(fact))).collect()
}
