//! A value from the old table beside its counterpart from the new one.

use std::collections::BTreeSet;

use dxtab_table::Version;
use dxtab_table::model::Versions;

/// One thing, in the old table and in the new.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pair<T> {
    pub old: T,
    pub new: T,
}

impl<T> Pair<T> {
    pub fn map<U>(self, mut function: impl FnMut(T) -> U) -> Pair<U> {
        Pair { old: function(self.old), new: function(self.new) }
    }

    pub fn zip<U>(self, other: Pair<U>) -> Pair<(T, U)> {
        Pair { old: (self.old, other.old), new: (self.new, other.new) }
    }

    pub fn as_ref(&self) -> Pair<&T> {
        Pair { old: &self.old, new: &self.new }
    }

    pub fn differs(&self) -> bool
    where
        T: PartialEq,
    {
        self.old != self.new
    }
}

impl Pair<BTreeSet<String>> {
    /// Each set without the members that the other has too.
    pub fn without_common(&self) -> Self {
        Self { old: &self.old - &self.new, new: &self.new - &self.old }
    }
}

impl Pair<Versions> {
    /// The versions in which both exist.
    pub fn common(self) -> Vec<Version> {
        self.old.iter().filter(|&version| self.new.contains(version)).collect()
    }
}

/// The items as text, so that they can be both compared and printed.
pub(super) fn set(items: impl IntoIterator<Item = impl ToString>) -> BTreeSet<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
