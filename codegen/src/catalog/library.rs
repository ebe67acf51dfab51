//! The entries of HLSL's library: functions, methods and objects.

use dxtab_table::model::joined;
use dxtab_table::{StageSet, Table, Version};
use indexmap::{IndexMap, IndexSet};

use super::entry::{Entry, code, text};
use super::{Item, Paths};
use crate::library::{self, Body, Function, Library, Object};

/// One form of a function, or of a method with its object.
pub type Form<'l> = (Option<&'l Object>, &'l Function);

pub fn objects(library: &Library) -> impl Iterator<Item = &Object> {
    library.items.iter().filter_map(|item| match item {
        library::Item::Object(object) => Some(object),
        _ => None,
    })
}

/// The forms of each name. A method has one entry for all objects that have it.
pub fn forms_by_name(library: &Library) -> Vec<Vec<Form<'_>>> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for (object, function) in library.functions() {
        groups.entry((object.is_some(), &function.name)).or_default().push((object, function));
    }
    groups.sort_keys();
    groups.into_values().collect()
}

pub fn object(object: &Object) -> Entry<'_> {
    let mut entry = Entry::new(&object.doc);
    entry.add_text("Methods", joined(unique(object.methods.iter().map(|method| &method.name))));
    if !object.methods.is_empty() {
        add_availability(&mut entry, object.methods.iter());
    }
    entry
}

pub fn function<'t>(table: &'t Table, paths: &Paths<'t>, forms: &[Form<'t>]) -> Entry<'t> {
    let functions = || forms.iter().map(|&(_, function)| function);
    let doc = functions().map(|function| &*function.doc).find(|doc| !doc.is_empty());
    let mut entry = Entry::new(doc.unwrap_or_default());
    entry.signatures = unique(functions().map(|function| &*function.sig));
    let generic = functions().filter(|function| !function.elements.is_empty());
    let overloads = unique(generic.map(|function| format!("T = {}", joined(&function.elements))));
    entry.add_lines("Overloads", overloads.into_iter().map(|line| vec![text(line)]));
    let objects = forms.iter().filter_map(|&(object, _)| Some(&object?.name));
    entry.add_text("Objects", joined(unique(objects)));
    add_availability(&mut entry, functions());

    let callees = unique(functions().flat_map(|function| callees(table, function)));
    let chains: Vec<_> = callees.into_iter().flat_map(|callee| paths.from(callee)).collect();
    if chains.is_empty() {
        let bodies = unique(functions().map(|function| match &function.body {
            Body::Code(body) => format!("{}\n{}", body.statements, body.value).trim().to_owned(),
            Body::Alias(builtin) => builtin.clone(),
        }));
        entry.add_lines("Is", bodies.into_iter().map(|body| vec![code(body)]));
    }
    entry.add_chains("Lowers to", chains);
    entry
}

/// An entry can be used wherever one of its functions can.
fn add_availability<'f>(
    entry: &mut Entry<'_>,
    functions: impl Iterator<Item = &'f Function> + Clone,
) {
    let stages = |version: Version| {
        let usable = functions.clone().filter(|function| function.since <= version);
        usable.map(|function| function.stages).fold(StageSet::NONE, StageSet::union)
    };
    let versions = Version::possible().filter(|&version| !stages(version).is_empty());
    entry.add_availability(versions, stages);
}

/// The intrinsics and then the builtins that a function calls.
fn callees<'t>(table: &Table, function: &'t Function) -> Vec<Item<'t>> {
    let builtin = |name: &str| {
        let index = table.builtins.binary_search_by(|builtin| (*builtin.name).cmp(name));
        index.ok().map(Item::Builtin)
    };
    match &function.body {
        Body::Code(body) => {
            let intrinsics = body.intrinsics.iter().map(|name| Item::Intrinsic(name));
            intrinsics.chain(body.builtins.iter().filter_map(|name| builtin(name))).collect()
        }
        Body::Alias(name) => Vec::from_iter(builtin(name)),
    }
}

/// Drops repeated items, and keeps the order.
fn unique<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<IndexSet<T>>().into_iter().collect()
}
