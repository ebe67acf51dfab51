//! The entries of the kinds of resource, and of the types of their handles.

use dxtab_table::Table;
use dxtab_table::model::{Contents, joined};

use super::{Entry, Item, Span, code, separated};

pub(super) fn kind(table: &Table, at: usize) -> Entry<'_> {
    let kind = &table.resource_kinds[at];
    let doc = match kind.contents {
        Contents::Typed => "A resource of elements with one to four components.",
        Contents::Bytes => "A resource of bytes.",
        Contents::Structured => "A resource of elements of any type.",
        Contents::Constants => "A resource of constants, in rows of 16 bytes.",
        Contents::Feedback => "A resource that records where a texture was sampled.",
        Contents::Nothing => "A resource that a shader cannot load from.",
    };
    let mut entry = Entry { doc, ..Entry::default() };
    entry.say("Number", kind.number);
    entry.say("Classes", joined(kind.classes.iter().map(|class| class.name())));

    let shapes =
        [("texture", kind.texture), ("array", kind.array), ("multisampled", kind.multisampled)];
    entry.say("Shape", joined(shapes.iter().filter(|(_, holds)| *holds).map(|(word, _)| word)));
    let counts = [
        ("Coordinates", kind.coordinates),
        ("Texel offsets", kind.offsets),
        ("Gradients", kind.gradients),
        ("Dimensions", kind.dimensions),
    ];
    for (label, count) in counts {
        if count > 0 {
            entry.say(label, count);
        }
    }

    let handles = (0..table.handle_types.len())
        .filter(|&handle| table.handle_types[handle].kinds.contains(&kind.number))
        .map(|handle| Span::Link(Item::Handle(handle)));
    entry.list("Handles", [separated(handles, ", ")]);
    entry
}

pub(super) fn handle(table: &Table, at: usize) -> Entry<'_> {
    let handle = &table.handle_types[at];
    let mut entry = Entry { doc: &handle.doc, ..Entry::default() };
    let arguments = handle.arguments.iter().map(|argument| code(argument.name()));
    entry.list("Integers", [separated(arguments, ", ")]);
    let kinds = (0..table.resource_kinds.len())
        .filter(|&kind| handle.kinds.contains(&table.resource_kinds[kind].number))
        .map(|kind| Span::Link(Item::Resource(kind)));
    entry.list("Kinds", [separated(kinds, ", ")]);
    entry
}
