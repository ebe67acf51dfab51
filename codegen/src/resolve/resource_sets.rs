//! `[resource_sets]`: the names by which a rule's signature says which resources it takes.

use dxtab_table::Table;
use dxtab_table::model::{RegisterClass, ResourceSet};

use super::names::{self, Namespace};
use crate::diagnostic::{Checked, Context};
use crate::syntax::{File, Word, Words};

/// The sets of all files, after a set for each kind and each class.
pub(super) fn define(cx: &mut Context<'_>, table: &Table, files: &[File]) -> Vec<ResourceSet> {
    let mut sets = implied_sets(table);
    let mut taken = Namespace::default();
    for (name, members) in files.iter().flat_map(|file| file.resource_sets.iter()) {
        let set = names::type_name(name.span, "a set of resources", name)
            .and_then(|()| taken.claim(name.span, name))
            .and_then(|()| resolve(cx, table, name, members));
        match cx.ok(set) {
            Some(set) => sets.push(set),
            None => cx.mark_broken(name),
        }
    }
    sets
}

fn implied_sets(table: &Table) -> Vec<ResourceSet> {
    let mut sets = Vec::new();
    for kind in table.resource_kinds.iter() {
        let kinds = vec![kind.number].into();
        sets.push(ResourceSet { name: kind.name.clone(), classes: Default::default(), kinds });
    }
    for &class in RegisterClass::ALL {
        // `Sampler` and `CBuffer` each name a class, and the only kind in it.
        if table.resource_kind_named(class.name()).is_none() {
            let classes = vec![class].into();
            sets.push(ResourceSet {
                name: class.name().into(),
                classes,
                kinds: Default::default(),
            });
        }
    }
    sets
}

fn resolve(cx: &Context<'_>, table: &Table, name: &Word, members: &Words) -> Checked<ResourceSet> {
    let mut classes = Vec::new();
    let mut kinds = Vec::new();
    for member in members.iter() {
        if let Some(kind) = table.resource_kind_named(member) {
            kinds.push(kind.number);
        } else if let Some(class) = RegisterClass::from_name(member) {
            classes.push(class);
        } else {
            let kinds = table.resource_kinds.iter().map(|kind| &*kind.name);
            let known = RegisterClass::ALL.iter().map(|class| class.name()).chain(kinds);
            return Err(cx.unknown(member.span, "class or kind of resource", member, known));
        }
    }
    let set = ResourceSet { name: name.to_text(), classes: classes.into(), kinds: kinds.into() };
    if set.is_implied(table) {
        return Err(name.error(format!("`{name}` names a class or a kind already")));
    }
    if members.is_empty() || set.members(table).next().is_none() {
        return Err(members
            .error(format!("no resource is in `{name}`"))
            .help("list classes, kinds or both; a resource needs one of each"));
    }
    Ok(set)
}
