//! `[resource.*]` and `[handle.*]`: the kinds of resource, and the types of their handles.

use dxtab_table::Table;
use dxtab_table::model::{Contents, HandleArgument, HandleType, RegisterClass, ResourceKindFacts};

use super::names::{self, Namespace};
use super::scope::Scope;
use super::{enums, sets};
use crate::diagnostic::{Checked, Context};
use crate::syntax::{File, HandleEntry, Located, ResourceEntry, Word};

/// No op has more coordinates, offsets or components of a gradient.
const MAX_COUNT: u8 = 4;

pub(super) fn define(cx: &mut Context<'_>, scope: &mut Scope<'_>, files: &[File]) {
    let mut taken = Namespace::default();
    for (name, entry) in files.iter().flat_map(|file| file.resources.iter()) {
        let kind = taken.claim(name.span, name).and_then(|()| kind(cx, &scope.table, name, entry));
        match cx.ok(kind) {
            Some(kind) => scope.table.resource_kinds.to_mut().push(kind),
            None => cx.mark_broken(name),
        }
    }
    scope.table.resource_kinds.to_mut().sort_by_key(|kind| kind.number);

    let mut taken = Namespace::default();
    for (name, entry) in files.iter().flat_map(|file| file.handles.iter()) {
        let handle =
            taken.claim(name.span, name).and_then(|()| handle(cx, &scope.table, name, entry));
        if let Some(handle) = cx.ok(handle) {
            scope.table.handle_types.to_mut().push(handle);
        }
    }
}

fn kind(
    cx: &Context<'_>,
    table: &Table,
    name: &Word,
    entry: &ResourceEntry,
) -> Checked<ResourceKindFacts> {
    let Some(kinds) = table.enum_named(ResourceKindFacts::ENUM) else {
        return Err(cx
            .unknown(name.span, "enum", ResourceKindFacts::ENUM, [])
            .help("`[resource.*]` names its values, so define it"));
    };
    let number = enums::value_of(kinds, name.span, name)?;
    let number = u8::try_from(number)
        .map_err(|_| name.error(format!("`{name}` is {number}, but a kind must fit in a byte")))?;
    if entry.classes.is_empty() {
        return Err(entry.classes.error(format!("`{name}` has no class")));
    }
    Ok(ResourceKindFacts {
        name: name.to_text(),
        number,
        classes: distinct(&entry.classes, "class", RegisterClass::ALL, RegisterClass::name)?.into(),
        contents: sets::keyword(&entry.contents, "contents", Contents::ALL, Contents::name)?,
        coordinates: count(entry.coordinates.as_ref())?,
        offsets: count(entry.offsets.as_ref())?,
        gradients: count(entry.gradients.as_ref())?,
        dimensions: count(entry.dimensions.as_ref())?,
        texture: entry.texture,
        array: entry.array,
        multisampled: entry.multisampled,
    })
}

fn count(number: Option<&Located<i64>>) -> Checked<u8> {
    let Some(number) = number else { return Ok(0) };
    match u8::try_from(number.value) {
        Ok(count) if count <= MAX_COUNT => Ok(count),
        _ => Err(number.error(format!("{number} is not from 0 to {MAX_COUNT}"))),
    }
}

fn handle(
    cx: &Context<'_>,
    table: &Table,
    name: &Word,
    entry: &HandleEntry,
) -> Checked<HandleType> {
    names::identifier(name.span, "a type of handle", &name.replace('.', "_"))?;
    if entry.kinds.is_empty() {
        return Err(entry.kinds.error(format!("`{name}` has no kind")));
    }
    let mut kinds = Vec::new();
    for word in entry.kinds.iter() {
        let Some(kind) = table.resource_kind_named(word) else {
            let known = table.resource_kinds.iter().map(|kind| &*kind.name);
            return Err(cx.unknown(word.span, "kind of resource", word, known));
        };
        kinds.push(kind.number);
    }

    let arguments =
        distinct(&entry.arguments, "argument", HandleArgument::ALL, HandleArgument::name)?;
    if let Some(rest) = arguments.iter().position(|&argument| argument == HandleArgument::Rest)
        && rest + 1 < arguments.len()
    {
        return Err(entry.arguments[rest].error("`..` must be the last argument"));
    }
    Ok(HandleType {
        name: name.to_text(),
        doc: entry.doc.clone().unwrap_or_default().into(),
        kinds: kinds.into(),
        arguments: arguments.into(),
    })
}

/// A list of the format's own words, of which none is repeated.
fn distinct<T: Copy>(
    words: &[Word],
    what: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Checked<Vec<T>> {
    let mut taken = Namespace::default();
    let mut list = Vec::new();
    for word in words {
        taken.claim(word.span, word).map_err(|error| error.help("list it once"))?;
        list.push(sets::keyword(word, what, all, name)?);
    }
    Ok(list)
}
