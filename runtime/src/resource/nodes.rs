//! The records of a module's `!dx.resources`, as they stand in its metadata.

use dxtab_table::{Diagnostic, Table};

use super::record::{self, Field};
use super::{CLASSES, Resource};
use crate::enums::ResourceClass;
use crate::ir::{Module, Node, TypeData};

pub(crate) const LIST: &str = "dx.resources";
/// The most components in an element of a typed buffer or a texture.
const MAX_COMPONENTS: u64 = 4;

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

    /// The class, space and register at which the resource starts.
    pub fn start(self) -> Option<(ResourceClass, u32, u32)> {
        Some((self.class, self.node.item(3)?.number()?, self.node.item(4)?.number()?))
    }

    pub fn invalid(self) -> Diagnostic {
        let class = self.class.name();
        let error = Diagnostic::error(format!(
            "{class} record {} of `!{LIST}` is not valid",
            self.position
        ));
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
        Field::List(item.items().into_iter().map_while(Node::number).map(Field::Number).collect())
    }
}

/// A symbol is a typed pointer, a variable, or an undefined value. Its type is that of the element,
/// perhaps as the first field of a struct, and perhaps in an array.
fn components(symbol: Node<'_, '_>) -> u8 {
    let module = symbol.module;
    let of_variable = symbol.global().map(|variable| module[variable].ty);
    let Some(mut element) = symbol.pointee().or(of_variable).or(symbol.ty()) else {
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
