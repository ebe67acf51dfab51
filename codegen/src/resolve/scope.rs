//! What the tables have defined so far, by name.

use dxtab_table::model::{EnumId, OpId, ScalarSet, StructId, TypeSet};
use dxtab_table::{StageSet, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Namespace;
use crate::diagnostic::{Checked, Context, Span};

#[derive(Default)]
pub(crate) struct Scope<'a> {
    pub table: Table,
    /// Sets, enums and structs, which all appear where types do.
    pub type_names: Namespace,
    pub type_sets: FxHashMap<&'a str, TypeSet>,
    pub stage_sets: FxHashMap<&'a str, StageSet>,
    pub constants: FxHashMap<&'a str, f64>,
    pub enums: FxHashMap<&'a str, EnumId>,
    pub structs: FxHashMap<&'a str, StructId>,
    /// By name and by alias.
    pub ops: FxHashMap<&'a str, OpId>,
    /// The intrinsics that have a rule or a `from`.
    pub intrinsics: FxHashSet<&'a str>,
    /// Where each of those is first named.
    pub intrinsic_places: FxHashMap<&'a str, Span>,
}

impl Scope<'_> {
    pub fn type_set(&self, name: &str) -> Option<TypeSet> {
        match ScalarSet::NAMED.iter().find(|(known, _)| *known == name) {
            Some(&(_, built_in)) => Some(TypeSet::scalars(built_in)),
            None => self.type_sets.get(name).copied(),
        }
    }

    pub fn type_set_names(&self) -> impl Iterator<Item = &str> {
        ScalarSet::NAMED.iter().map(|(name, _)| *name).chain(sorted(self.type_sets.keys()))
    }

    pub fn op(&self, cx: &Context<'_>, span: Span, name: &str) -> Checked<OpId> {
        self.ops
            .get(name)
            .copied()
            .ok_or_else(|| cx.unknown(span, "op", name, sorted(self.ops.keys())))
    }
}

/// Names from a hash map, in an order that is the same on every machine. It sorts them only
/// when the first is asked for.
pub(crate) fn sorted<'r, 'n: 'r>(
    names: impl IntoIterator<Item = &'r &'n str>,
) -> impl Iterator<Item = &'r str> {
    let sort = || {
        let mut names: Vec<&str> = names.into_iter().copied().collect();
        names.sort_unstable();
        names.dedup();
        names
    };
    std::iter::once_with(sort).flatten()
}
