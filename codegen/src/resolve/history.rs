//! `added` and `removed`: how an entry's overloads and stages change from version to version.
//!
//! This op takes `f32` from DXIL 1.0, and also `f64` from DXIL 1.3:
//!
//! ```toml
//! overloads.T = ["f32"]
//! added."1.3".T = ["f64"]
//! ```

use dxtab_table::Version;
use dxtab_table::model::{Timeline, Versions};

use super::scope::Scope;
use super::sets::{self, Set};
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::syntax::{Changes, Located, Words};

/// An entry's versions, with what it says comes and goes in them.
pub(crate) struct History<'e> {
    /// The name of the entry.
    pub owner: &'e str,
    pub versions: Versions,
    pub added: &'e Changes,
    pub removed: &'e Changes,
}

impl History<'_> {
    /// Refuses a change outside the entry's versions, or of something that is not in `keys`.
    pub fn check(&self, scope: &Scope<'_>, keys: &[&str]) -> Checked<()> {
        let owner = self.owner;
        let since = self.versions.since;
        for (when, changes) in self.added.iter().chain(self.removed.iter()) {
            let version = sets::version(scope, when.span, when)?;
            if version <= since {
                let message = format!("`{owner}` starts at {since}, so {version} cannot change it");
                return Err(when.error(message).help(
                    "`since` states the first version, and `overloads` and `stages` what holds then",
                ));
            }
            if !self.versions.contains(version) {
                let message =
                    format!("`{owner}` is gone by {version}, so that version cannot change it");
                return Err(when.error(message));
            }
            if let Some((key, _)) = changes.iter().find(|(key, _)| !keys.contains(&key.as_str())) {
                let error = key.error(format!("`{owner}` has no `{key}` that could change"));
                return Err(error.suggest(key, keys.iter().copied()));
            }
        }
        Ok(())
    }

    /// The set under `key` in each version. It starts as `first`, and `read` reads the list of a
    /// change. `in_version` turns the set as written into what a version really has.
    pub fn timeline<S: Set>(
        &self,
        key: &str,
        first: Located<S>,
        read: impl Fn(&Words) -> Checked<S>,
        in_version: impl Fn(Version, S) -> S,
    ) -> Checked<Timeline<S>> {
        let owner = self.owner;
        let mut written = first.value;
        // The list to blame if the set is empty.
        let mut last_removal = first.span;
        let mut entries: Vec<(Version, S)> = Vec::new();
        for version in self.versions.iter() {
            let added = change(self.added, version, key, &read)?;
            let removed = change(self.removed, version, key, &read)?;
            if let Some(added) = &added
                && let Some(again) = added.overlap(written)
            {
                return Err(
                    added.error(format!("`{owner}` has `{again}` before {version} already"))
                );
            }
            if let Some(removed) = &removed {
                self.check_removal(version, written, removed, added.as_ref())?;
                written = written.without(removed.value);
                last_removal = removed.span;
            }
            if let Some(added) = added {
                written = written.union(added.value);
            }

            let set = in_version(version, written);
            if set.is_empty() {
                return Err(self.nothing_left(last_removal, key, version, written));
            }
            if entries.last().is_none_or(|&(_, before)| before != set) {
                entries.push((version, set));
            }
        }
        Ok(Timeline(entries.into()))
    }

    fn check_removal<S: Set>(
        &self,
        version: Version,
        before: S,
        removed: &Located<S>,
        added: Option<&Located<S>>,
    ) -> Checked<()> {
        let absent = removed.without(before);
        if absent.is_empty() {
            return Ok(());
        }
        let owner = self.owner;
        let error =
            removed.error(format!("`{owner}` has no `{absent}` that {version} could remove"));
        Err(match added {
            Some(added) => error.also(added.span, "the same version adds this"),
            None => error,
        })
    }

    fn nothing_left(
        &self,
        span: Span,
        key: &str,
        version: Version,
        written: impl Set,
    ) -> Diagnostic {
        let message = format!("`{}` has nothing in `{key}` in DXIL {version}", self.owner);
        let error = Diagnostic::new(span, message);
        if written.is_empty() {
            return error.help("state when an entry starts and ends with `since` and `before`");
        }
        error.help(format!("vectors come with DXIL {0}: add `since = \"{0}\"`", Version::VECTORS))
    }
}

/// The set that `changes` has for this version and key.
fn change<S>(
    changes: &Changes,
    version: Version,
    key: &str,
    read: impl Fn(&Words) -> Checked<S>,
) -> Checked<Option<Located<S>>> {
    for (when, lists) in changes.iter() {
        if Version::from_dxil_up_to(when, Version::LAST) == Some(version)
            && let Some(list) = lists.named(key)
        {
            return Ok(Some(Located { value: read(list)?, span: list.span }));
        }
    }
    Ok(None)
}
