//! The entries of HLSL's library: functions, methods and objects.

use dxtab_table::model::joined;
use dxtab_table::{StageSet, Table, Version};
use indexmap::{IndexMap, IndexSet};

use super::{Entry, Item, Line, Paths, Span, code, separated, text};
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
    let mut entry = Entry { doc: &object.doc, ..Entry::default() };
    entry.say("Methods", joined(unique(object.methods.iter().map(|method| &method.name))));
    if !object.methods.is_empty() {
        add_availability(&mut entry, object.methods.iter());
    }
    entry
}

pub fn function<'t>(table: &'t Table, paths: &Paths<'t>, forms: &[Form<'t>]) -> Entry<'t> {
    let functions = || forms.iter().map(|&(_, function)| function);
    let mut entry = Entry {
        doc: functions().map(|function| &*function.doc).find(|doc| !doc.is_empty()).unwrap_or(""),
        signatures: unique(functions().map(|function| &*function.sig)),
        ..Entry::default()
    };
    let generic = functions().filter(|function| !function.elements.is_empty());
    let overloads = unique(generic.map(|function| format!("T = {}", joined(&function.elements))));
    entry.list("Overloads", overloads.into_iter().map(|line| vec![text(line)]));
    let objects = forms.iter().filter_map(|&(object, _)| Some(&object?.name));
    entry.say("Objects", joined(unique(objects)));
    add_availability(&mut entry, functions());

    let chains = unique(functions().flat_map(|function| chains(table, paths, function)));
    if chains.is_empty() {
        let bodies = unique(functions().map(|function| match &function.body {
            Body::Code(body) => format!("{}\n{}", body.statements, body.value).trim().to_owned(),
            Body::Alias(builtin) => builtin.clone(),
        }));
        entry.list("Is", bodies.into_iter().map(|body| vec![code(body)]));
    }
    let line = |chain: Vec<Item<'t>>| -> Line<'t> {
        separated(chain.into_iter().map(Span::Link), " → ")
    };
    entry.list("Lowers to", chains.into_iter().map(line));
    entry
}

/// An entry can be used wherever one of its functions can.
fn add_availability<'f>(
    entry: &mut Entry<'_>,
    functions: impl Iterator<Item = &'f Function> + Clone,
) {
    let stages = |version: Version| {
        let usable = functions.clone().filter(|function| function.since <= version);
        usable.fold(StageSet::NONE, |all, function| all.union(function.stages))
    };
    let versions: Vec<_> =
        Version::possible().filter(|&version| !stages(version).is_empty()).collect();
    entry.availability(&versions, stages);
}

/// The ways from the intrinsics and builtins that a function calls to ops.
fn chains<'t>(table: &'t Table, paths: &Paths<'t>, function: &'t Function) -> Vec<Vec<Item<'t>>> {
    let mut starts = Vec::new();
    if let Some(body) = function.code() {
        starts.extend(body.intrinsics.iter().map(|name| Item::Intrinsic(name)));
    }
    for (index, builtin) in table.builtins.iter().enumerate() {
        let is_called = match &function.body {
            Body::Code(body) => body.builtins.contains(&*builtin.name),
            Body::Alias(name) => *name == builtin.name,
        };
        if is_called {
            starts.push(Item::Builtin(index));
        }
    }
    starts.into_iter().flat_map(|start| paths.from(start)).collect()
}

/// The first of each, in their order.
fn unique<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<IndexSet<T>>().into_iter().collect()
}
