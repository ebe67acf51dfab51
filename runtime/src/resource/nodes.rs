//! The records of a module's `!dx.resources`, as they stand in its metadata.

use dxtab_table::{Diagnostic, Table};

use super::record::{self, Field};
use super::{CLASSES, RangeStart, Resource};
use crate::enums::ResourceClass;
use crate::ir::{Module, Node, TypeData};

pub(crate) const LIST: &str = "dx.resources";
/// The most components in an element of a typed buffer or a texture.
const MAX_COMPONENTS: u64 = 4;
/// More numbers than any valid list of tags has. Many records can share one list, so reading all
/// of a very long one would take quadratic time.
const MAX_TAG_ITEMS: usize = 64;

/// The node of one resource. [`record`] describes its operands.
#[derive(Clone, Copy)]
pub(crate) struct RecordNode<'m, 'a> {
    pub class: ResourceClass,
    /// Its place in the list of its class.
    position: usize,
    pub node: Node<'m, 'a>,
}

pub(crate) fn all<'m, 'a>(module: &'m Module<'a>) -> impl Iterator<Item = RecordNode<'m, 'a>> {
    let lists = module.nodes(LIST).next().map(Node::items).unwrap_or_default();
    CLASSES.into_iter().zip(lists).flat_map(|(class, list)| {
        let nodes = list.items().into_iter().enumerate();
        nodes.map(move |(position, node)| RecordNode { class, position, node })
    })
}

impl<'m, 'a> RecordNode<'m, 'a> {
    /// What stands for the resource's variable.
    pub fn symbol(self) -> Option<Node<'m, 'a>> {
        self.node.item(1)
    }

    pub fn name(self) -> Option<Node<'m, 'a>> {
        self.node.item(2)
    }

    /// The operand that holds the first register.
    pub fn register(self) -> Option<Node<'m, 'a>> {
        self.node.item(4)
    }

    /// The number of registers, or `u32::MAX` for an unbounded array.
    pub fn count(self) -> Option<u32> {
        self.node.item(5)?.number()
    }

    /// The class, space and register at which the resource starts.
    pub fn start(self) -> Option<RangeStart> {
        let space = self.node.item(3)?.number()?;
        let register = self.register()?.number()?;
        Some((self.class, space, register))
    }

    /// The error for a record that [`Self::resource`] cannot read.
    pub fn invalid(self) -> Diagnostic {
        let class = self.class.name();
        let position = self.position;
        let error =
            Diagnostic::error(format!("{class} record {position} of `!{LIST}` is not valid"));
        match self.start() {
            Some((_, _, u32::MAX)) => error.help("give the resource a register"),
            _ => error,
        }
    }

    /// `None` if the record is not valid.
    pub fn resource(self, table: &Table) -> Option<Resource> {
        let fields: Vec<_> = self.node.items().into_iter().map(field).collect();
        record::read(table, self.class, &fields)
    }
}

fn field(item: Node<'_, '_>) -> Field {
    if let Some(text) = item.text() {
        Field::Text(text)
    } else if let Some(number) = item.number() {
        Field::Number(number)
    } else if item.value().is_some() {
        Field::Symbol { components: components(item) }
    } else {
        // Only numbers are read from a list, so a node that holds itself does no harm.
        let numbers = (0..MAX_TAG_ITEMS).map_while(|index| item.item(index)?.number());
        Field::List(numbers.map(Field::Number).collect())
    }
}

/// The number of components in an element of a typed resource, which only its symbol shows.
///
/// A symbol is a typed pointer, a variable, or an undefined value. Its type is that of the element,
/// perhaps as the first field of a struct, and perhaps in an array.
fn components(symbol: Node<'_, '_>) -> u8 {
    let module = symbol.module;
    let variable_type = symbol.global().map(|variable| module[variable].ty);
    let Some(mut element) = symbol.pointee().or(variable_type).or(symbol.ty()) else {
        return 1;
    };
    while let TypeData::Array { element: inner, .. } = module.types[element] {
        element = inner;
    }
    if let TypeData::Struct { .. } = module.types[element] {
        element = module.types.member(element, 0).unwrap_or(element);
    }
    let count = match module.types.vector_len(element) {
        Some(len) => len.into(),
        None => module.types.leaf_count(element),
    };
    count.clamp(1, MAX_COMPONENTS) as u8
}
