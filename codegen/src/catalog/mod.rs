//! Describes each op, intrinsic, builtin and type of a table in words, as an [`Entry`].
//!
//! `dxtab explain` prints one entry and the HTML reference shows them all, so the two agree.

mod calls;
mod entry;
pub mod library;
mod ops;
mod paths;
mod resources;
pub mod semantics;
pub mod words;

use dxtab_table::Table;
use dxtab_table::model::OpId;

pub use self::entry::{Entry, Fact, Line, OverloadRow, Span};
pub use self::paths::Paths;

/// Something that has an entry. Numbers index the table's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item<'t> {
    Builtin(usize),
    /// Without `llvm.`.
    Intrinsic(&'t str),
    Op(OpId),
    Reserved(usize),
    Enum(usize),
    Struct(usize),
    Semantic(usize),
    Resource(usize),
    Handle(usize),
}

impl<'t> Item<'t> {
    /// Ops first, and each kind in the table's order.
    pub fn all(table: &'t Table) -> impl Iterator<Item = Self> {
        let forms = table.rules.chunk_by(|a, b| a.intrinsic == b.intrinsic);
        (0..table.ops.len())
            .map(|index| Self::Op(OpId(index as u32)))
            .chain((0..table.reserved.len()).map(Self::Reserved))
            .chain(forms.map(|forms| Self::Intrinsic(&forms[0].intrinsic)))
            .chain((0..table.builtins.len()).map(Self::Builtin))
            .chain((0..table.enums.len()).map(Self::Enum))
            .chain((0..table.structs.len()).map(Self::Struct))
            .chain((0..table.semantics.len()).map(Self::Semantic))
            .chain((0..table.resource_kinds.len()).map(Self::Resource))
            .chain((0..table.handle_types.len()).map(Self::Handle))
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Op(_) => "op",
            Self::Reserved(_) => "reserved",
            Self::Intrinsic(_) => "intrinsic",
            Self::Builtin(_) => "builtin",
            Self::Enum(_) => "enum",
            Self::Struct(_) => "struct",
            Self::Semantic(_) => "semantic",
            Self::Resource(_) => "resource",
            Self::Handle(_) => "handle",
        }
    }

    pub fn name(self, table: &Table) -> String {
        match self {
            Self::Op(id) => table[id].name.to_string(),
            Self::Reserved(index) => table.reserved[index].name.to_string(),
            Self::Intrinsic(name) => format!("llvm.{name}"),
            Self::Builtin(index) => table.builtins[index].name.to_string(),
            Self::Enum(index) => table.enums[index].name.to_string(),
            Self::Struct(index) => table.structs[index].name.to_string(),
            Self::Semantic(index) => {
                let semantic = &table.semantics[index];
                let is_system_value = !semantic.hlsl.is_empty();
                if is_system_value { semantic.hlsl.to_string() } else { semantic.name.to_string() }
            }
            Self::Resource(index) => table.resource_kinds[index].name.to_string(),
            Self::Handle(index) => table.handle_types[index].name.to_string(),
        }
    }

    /// Its name, then any aliases, short form or HLSL function.
    pub fn names(self, table: &'t Table) -> Vec<String> {
        let mut names = vec![self.name(table)];
        match self {
            Self::Op(id) => names.extend(table[id].aliases.iter().map(ToString::to_string)),
            Self::Intrinsic(short) => names.push(short.to_owned()),
            Self::Builtin(index) => {
                names.extend(table.builtins[index].hlsl.as_deref().map(String::from))
            }
            _ => {}
        }
        names
    }

    pub fn opcode(self, table: &Table) -> Option<u32> {
        match self {
            Self::Op(id) => Some(table[id].opcode),
            Self::Reserved(index) => Some(table.reserved[index].opcode),
            _ => None,
        }
    }

    pub fn entry(self, table: &'t Table, paths: &Paths<'t>) -> Entry<'t> {
        let mut entry = match self {
            Self::Op(id) => ops::op(table, id),
            Self::Reserved(_) => Entry::new("No op may take this opcode."),
            Self::Intrinsic(name) => calls::intrinsic(table, paths, name),
            Self::Builtin(index) => calls::builtin(table, &table.builtins[index]),
            Self::Enum(index) => ops::enumeration(table, index),
            Self::Struct(index) => ops::structure(table, index),
            Self::Semantic(index) => semantics::semantic(table, &table.semantics[index]),
            Self::Resource(index) => resources::kind(table, index),
            Self::Handle(index) => resources::handle(table, index),
        };
        entry.add_chains("Reached from", paths.to(self));
        entry.add_chains("Lowers to", paths.from(self));
        entry
    }
}
