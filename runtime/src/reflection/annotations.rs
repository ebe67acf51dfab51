//! Reads reflection from DXIL: the types in `!dx.resources`, and `!dx.typeAnnotations`.
//!
//! ```text
//! !dx.typeAnnotations = !{!0}
//! !0 = !{i32 0, %Light undef, !1}          ; 0, then each struct and its layout
//! !1 = !{i32 12, !2}                       ; its size, then its members
//! !2 = !{i32 6, !"colour", i32 3, i32 0, i32 7, i32 9}
//! ```
//!
//! What cannot be read is left out, since a shader runs without it.

use rustc_hash::FxHashMap;

use super::model::{DataType, Layout, Member, Reflection, Struct, StructId};
use crate::enums::ComponentType;
use crate::ir::{Module, Node, Type, TypeData, Types, unescape};
use crate::resource::nodes;

pub(crate) const LIST: &str = "dx.typeAnnotations";

/// The first operand of a node in the list, which says what the node describes.
pub(crate) mod annotation_kind {
    pub const STRUCTS: u32 = 0;
    pub const FUNCTIONS: u32 = 1;
}

/// The keys in the list that describes a member.
pub(crate) mod field_tag {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT: u32 = 7;
    pub const IS_USED: u32 = 9;
    pub const VECTOR_LENGTH: u32 = 13;
}

impl Reflection {
    pub fn from_annotations(module: &Module<'_>) -> Self {
        let mut reader = Reader {
            types: &module.types,
            layouts: FxHashMap::default(),
            struct_ids: FxHashMap::default(),
            reflection: Self::default(),
        };
        for node in module.nodes(LIST) {
            if node.item(0).and_then(Node::number) != Some(annotation_kind::STRUCTS) {
                continue;
            }
            for &[value, layout] in node.items()[1..].as_chunks().0 {
                if let Some(ty) = value.ty() {
                    reader.layouts.insert(ty, layout);
                }
            }
        }
        for record in nodes::all(module) {
            let ty = record.symbol().and_then(Node::pointee).and_then(|ty| reader.data_type(ty));
            if let (Some(start), Some(ty)) = (record.start(), ty)
                && let &DataType::Struct(id) = ty.innermost()
            {
                reader.reflection.resources.insert(start, id);
            }
        }
        reader.reflection
    }
}

struct Reader<'m, 'a> {
    types: &'m Types<'a>,
    layouts: FxHashMap<Type, Node<'m, 'a>>,
    struct_ids: FxHashMap<Type, Option<StructId>>,
    reflection: Reflection,
}

impl Reader<'_, '_> {
    fn data_type(&mut self, ty: Type) -> Option<DataType> {
        match self.types[ty] {
            TypeData::Array { element, len } => {
                Some(DataType::Array(self.data_type(element)?.into(), len))
            }
            TypeData::Struct { .. } => {
                if !self.struct_ids.contains_key(&ty) {
                    let id = self.add_struct(ty);
                    self.struct_ids.insert(ty, id);
                }
                self.struct_ids[&ty].map(DataType::Struct)
            }
            _ => DataType::of_scalar_or_vector(self.types, ty),
        }
    }

    fn add_struct(&mut self, ty: Type) -> Option<StructId> {
        let TypeData::Struct { name: Some(name), fields, .. } = &self.types[ty] else {
            return None;
        };
        let fields =
            fields.iter().map(|&field| self.data_type(field)).collect::<Option<Vec<_>>>()?;
        let layout = self.layouts.get(&ty).and_then(|&node| layout(node, fields.len()));
        let name = String::from_utf8_lossy(&unescape(name)).into_owned();
        Some(self.reflection.structs.push(Struct { name, fields, layout }))
    }
}

fn layout(node: Node<'_, '_>, field_count: usize) -> Option<Layout> {
    let items = node.items();
    let (size, members) = items.split_first()?;
    // The arguments of a template may follow the members.
    let members = members.get(..field_count).unwrap_or_default();
    Some(Layout { size: size.number()?, members: members.iter().copied().map(member).collect() })
}

fn member(node: Node<'_, '_>) -> Member {
    let number = |key| node.tag(key).and_then(Node::number);
    let matrix = node.tag(field_tag::MATRIX).and_then(Node::numbers);
    Member {
        name: node.tag(field_tag::NAME).and_then(Node::text).unwrap_or_default(),
        offset: number(field_tag::OFFSET).unwrap_or(0),
        component: number(field_tag::COMPONENT).and_then(ComponentType::from_number),
        matrix: matrix.and_then(|numbers| numbers.try_into().ok()),
        is_used: number(field_tag::IS_USED) == Some(1),
    }
}
