//! The types of resources' data.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::enums::ComponentType;
use crate::ir;
use crate::resource::RangeStart;

#[derive(Clone, Debug, Default)]
pub(crate) struct Reflection {
    /// Each comes after those that it holds.
    pub structs: PrimaryMap<StructId, Struct>,
    /// The struct that stands for a resource.
    /// A cbuffer's members are its variables; a structured buffer's one member is its element.
    pub resources: FxHashMap<RangeStart, StructId>,
    /// What clang says of each cbuffer's variables, by the type of its handle.
    pub(super) variables: FxHashMap<ir::Type, Vec<Variable>>,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub name: Vec<u8>,
    pub is_used: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct StructId(u32);
entity_impl!(StructId, "struct");

/// How a member is stored. A matrix is an array of vectors.
#[derive(Clone, Debug)]
pub(crate) enum DataType {
    Int(u32),
    Half,
    Float,
    Double,
    Vector(Box<DataType>, u32),
    Array(Box<DataType>, u64),
    Struct(StructId),
}

#[derive(Clone, Debug)]
pub(crate) struct Struct {
    pub name: String,
    pub fields: Vec<DataType>,
    /// `None` if only the types of the fields are known.
    pub layout: Option<Layout>,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub size: u32,
    /// One for each field, or none if the struct is empty in the source.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: Vec<u8>,
    pub offset: u32,
    /// `None` for a struct, or an array of them.
    pub component: Option<ComponentType>,
    /// Its rows and columns, and then 1 if it is stored by rows or 2 if by columns.
    pub matrix: Option<[u32; 3]>,
    pub is_used: bool,
}

impl DataType {
    /// The type without any of its array dimensions.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.innermost(),
            _ => self,
        }
    }

    /// `None` unless `ty` is a number or a vector of numbers.
    pub(super) fn of_scalar_or_vector(types: &ir::Types<'_>, ty: ir::Type) -> Option<Self> {
        Some(match (ty, &types[ty]) {
            (ir::Type::F16, _) => Self::Half,
            (ir::Type::F32, _) => Self::Float,
            (ir::Type::F64, _) => Self::Double,
            (_, &ir::TypeData::Int(bits @ (1 | 8 | 16 | 32 | 64))) => Self::Int(bits),
            (_, &ir::TypeData::Vector { element, len }) => {
                Self::Vector(Self::of_scalar_or_vector(types, element)?.into(), len)
            }
            _ => return None,
        })
    }
}
