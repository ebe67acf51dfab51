//! `[function.*]`, `[object.*]`, `[method.*]` and `[declaration.*]`: HLSL's library.

mod body;
mod function;
mod signature;

use dxtab_table::Table;
use dxtab_table::model::{Contents, RegisterClass, ResourceFacts};

use super::names::{self, Namespace};
use super::scope::Scope;
use super::sets;
use crate::diagnostic::{Checked, Context, Span};
use crate::library::{Function, Item, Library, Object};
use crate::syntax::{File, FunctionEntry, ObjectEntry, Word, Words};

pub(super) fn define(cx: &mut Context<'_>, scope: &Scope<'_>, files: &[File]) -> Library {
    let mut items = Vec::new();
    for (name, entry) in files.iter().flat_map(|file| file.declarations.iter()) {
        let doc = entry.doc.clone().unwrap_or_default();
        items.push((name.span, Item::Declaration { doc, text: entry.text.trim().to_owned() }));
    }
    for (name, forms) in files.iter().flat_map(|file| file.functions.iter()) {
        for entry in &forms.0 {
            let function = match &entry.on {
                Some(on) => {
                    Err(on.error("only a method has `on`").help(format!("write `[method.{name}]`")))
                }
                None => function::resolve(cx, scope, name, entry),
            };
            if let Some(function) = cx.ok(function) {
                items.push((entry.sig.span, Item::Function(function)));
            }
        }
    }

    let mut objects = define_objects(cx, &scope.table, files);
    for (name, forms) in files.iter().flat_map(|file| file.methods.iter()) {
        for entry in &forms.0 {
            let added = add_method(cx, scope, &mut objects, name, entry);
            cx.ok(added);
        }
    }
    items.extend(objects.into_iter().map(|(place, object)| (place, Item::Object(object))));
    items.sort_by_key(|&(place, _)| place);
    Library { items: items.into_iter().map(|(_, item)| item).collect() }
}

/// An object, and the place in the tables from which on it is complete.
type PlacedObject = (Span, Object);

fn define_objects(cx: &mut Context<'_>, table: &Table, files: &[File]) -> Vec<PlacedObject> {
    let mut objects = Vec::new();
    let mut taken = Namespace::default();
    for (name, entry) in files.iter().flat_map(|file| file.objects.iter()) {
        let resource = names::capitalised(name.span, "an object", name)
            .and_then(|()| taken.claim(name.span, name))
            .and_then(|()| resource_of(cx, table, name, entry));
        let Some(resource) = cx.ok(resource) else {
            cx.mark_broken(name);
            continue;
        };
        let object = Object {
            name: name.value.clone(),
            doc: entry.doc.clone().unwrap_or_default(),
            resource,
            template: entry.template.as_ref().map(|template| template.value.clone()),
            fields: entry.fields.as_ref().map(|fields| fields.value.clone()).unwrap_or_default(),
            methods: Vec::new(),
        };
        objects.push((name.span, object));
    }
    objects
}

fn resource_of(
    cx: &Context<'_>,
    table: &Table,
    name: &Word,
    entry: &ObjectEntry,
) -> Checked<Option<ResourceFacts>> {
    let Some(kind_name) = &entry.kind else {
        if entry.class.is_some() || entry.rasterizer_ordered {
            return Err(name.error(format!("`{name}` needs a `kind` to be a resource")));
        }
        return Ok(None);
    };
    if let Some(extra) = entry.template.as_ref().or(entry.fields.as_ref()) {
        return Err(extra.error("a resource has no `template` and no `fields`"));
    }
    let Some(kind) = table.resource_kind_named(kind_name) else {
        let known = table.resource_kinds.iter().map(|kind| &*kind.name);
        return Err(cx.unknown(kind_name.span, "kind of resource", kind_name, known));
    };
    let class = match &entry.class {
        Some(class) => sets::keyword(class, "class", &kind.classes, RegisterClass::name)?,
        None => kind.classes[0],
    };
    let resource = ResourceFacts {
        rasterizer_ordered: entry.rasterizer_ordered,
        ..ResourceFacts::new(class, kind.number)
    };
    let is_supported = !matches!(kind.contents, Contents::Structured | Contents::Constants);
    if !is_supported || table.handle_type_for(resource).is_none() {
        return Err(kind_name.error(format!("an object cannot be a `{kind_name}`")).help(
            "its kind needs a type of handle; structured and constant buffers are clang's own",
        ));
    }
    Ok(Some(resource))
}

fn add_method(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    objects: &mut [PlacedObject],
    name: &Word,
    entry: &FunctionEntry,
) -> Checked<()> {
    let Some(on) = &entry.on else {
        return Err(entry
            .sig
            .error(format!("`{name}` is a method of no object"))
            .help("add a line such as `on = [\"Texture2D\"]`"));
    };
    let method: Function = function::resolve(cx, scope, name, entry)?;
    for index in owners(cx, &scope.table, objects, on)? {
        let (place, object) = &mut objects[index];
        if method.subscripted_member().is_some() && object.resource.is_none() {
            return Err(on.error(format!("only a resource can have `{name}`")));
        }
        *place = entry.sig.span.max(*place);
        object.methods.push(method.clone());
    }
    Ok(())
}

/// The positions of the objects that a list names. An object's name hides a set's.
fn owners(
    cx: &Context<'_>,
    table: &Table,
    objects: &[PlacedObject],
    on: &Words,
) -> Checked<Vec<usize>> {
    let mut owners = Vec::new();
    for member in on.iter() {
        if let Some(index) = objects.iter().position(|(_, object)| object.name == member.value) {
            owners.push(index);
            continue;
        }
        let Some(set) = table.resource_sets.iter().find(|set| set.name == member.value) else {
            let sets = table.resource_sets.iter().map(|set| &*set.name);
            let known = objects.iter().map(|(_, object)| &*object.name).chain(sets);
            return Err(cx.unknown(member.span, "object or set of resources", member, known));
        };
        for (index, (_, object)) in objects.iter().enumerate() {
            if object.resource.is_some_and(|resource| set.contains(resource)) {
                owners.push(index);
            }
        }
    }
    if owners.is_empty() {
        return Err(on.error("no object is among these"));
    }
    owners.sort_unstable();
    owners.dedup();
    Ok(owners)
}
