//! The entries of the kinds of resource, and of the types of their handles.

use dxtab_table::Table;
use dxtab_table::model::{Contents, joined};

use super::Item;
use super::entry::{Entry, Span, code};

pub(super) fn kind(table: &Table, index: usize) -> Entry<'_> {
    let kind = &table.resource_kinds[index];
    let doc = match kind.contents {
        Contents::Typed => "A resource of elements with one to four components.",
        Contents::Bytes => "A resource of bytes.",
        Contents::Structured => "A resource of elements of any type.",
        Contents::Constants => "A resource of constants, in rows of 16 bytes.",
        Contents::Feedback => "A resource that records where a texture was sampled.",
        Contents::Nothing => "A resource that a shader cannot load from.",
    };
    let mut entry = Entry::new(doc);
    entry.add_text("Number", kind.number);
    entry.add_text("Classes", joined(kind.classes.iter().map(|class| class.name())));

    let shapes =
        [("texture", kind.texture), ("array", kind.array), ("multisampled", kind.multisampled)];
    let shapes = shapes.into_iter().filter(|&(_, holds)| holds).map(|(word, _)| word);
    entry.add_text("Shape", joined(shapes));
    let counts = [
        ("Coordinates", kind.coordinates),
        ("Texel offsets", kind.offsets),
        ("Gradients", kind.gradients),
        ("Dimensions", kind.dimensions),
    ];
    for (label, count) in counts {
        if count > 0 {
            entry.add_text(label, count);
        }
    }

    let handles = (0..table.handle_types.len())
        .filter(|&handle| table.handle_types[handle].kinds.contains(&kind.number))
        .map(|handle| Span::Link(Item::Handle(handle)));
    entry.add_list("Handles", handles);
    entry
}

pub(super) fn handle(table: &Table, index: usize) -> Entry<'_> {
    let handle = &table.handle_types[index];
    let mut entry = Entry::new(&handle.doc);
    let arguments = handle.arguments.iter().map(|argument| code(argument.name()));
    entry.add_list("Integers", arguments);
    let kinds = (0..table.resource_kinds.len())
        .filter(|&kind| handle.kinds.contains(&table.resource_kinds[kind].number))
        .map(|kind| Span::Link(Item::Resource(kind)));
    entry.add_list("Kinds", kinds);
    entry
}
