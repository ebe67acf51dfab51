//! Which types are leaves, and how many leaves each of the others has.

use cranelift_entity::{EntityRef, PrimaryMap};
use dxtab_table::Version;
use dxtab_table::model::MAX_LANES;

use crate::ir::{Type, TypeData, Types};

/// The scalars in the largest of HLSL's matrices.
const MATRIX_SCALARS: u64 = 16;
/// The lanes of the vectors that DXIL has from shader model 6.9.
const NATIVE_LANES: [Type; 7] =
    [Type::I1, Type::I16, Type::I32, Type::I64, Type::F16, Type::F32, Type::F64];

#[derive(Default)]
pub(super) struct LeafCounts {
    /// For each type, how many leaves it is split into, or `None` if it is a leaf.
    counts: PrimaryMap<Type, Option<u32>>,
    /// Whether some type has so many scalars that its values could pass a limit.
    pub has_large_types: bool,
}

impl LeafCounts {
    /// Catches up with the types that were made since the last call.
    pub fn update(&mut self, types: &Types<'_>, version: Version) {
        for ty in (self.counts.len()..types.all().len()).map(Type::new) {
            let count = match &types[ty] {
                &TypeData::Vector { element, len } if !is_native_vector(element, len, version) => {
                    Some(u64::from(len))
                }
                &TypeData::Array { element, len } => {
                    Some(len.saturating_mul(self.of(element) as u64))
                }
                TypeData::Struct { name: Some(name), fields, .. } if is_opaque(name, fields) => {
                    None
                }
                TypeData::Struct { fields, .. } => {
                    Some(fields.iter().map(|&field| self.of(field) as u64).sum())
                }
                _ => None,
            };
            self.counts.push(count.map(|count| count.try_into().unwrap_or(u32::MAX)));
            self.has_large_types |= types.leaf_count(ty) > MATRIX_SCALARS;
        }
    }

    /// The number of leaves in a type.
    pub fn of(&self, ty: Type) -> usize {
        self.split_count(ty).unwrap_or(1) as usize
    }

    #[inline]
    pub fn is_leaf(&self, ty: Type) -> bool {
        self.split_count(ty).is_none()
    }

    /// The types that are made between two updates are integers, and so they are leaves.
    fn split_count(&self, ty: Type) -> Option<u32> {
        self.counts.get(ty).copied().flatten()
    }
}

fn is_native_vector(element: Type, len: u32, version: Version) -> bool {
    version >= Version::VECTORS
        && (2..=MAX_LANES.into()).contains(&len)
        && NATIVE_LANES.contains(&element)
}

/// Whether a struct is a handle or the like, whose contents only the driver knows.
fn is_opaque(name: &str, fields: &[Type]) -> bool {
    name.starts_with("dx.types.") && fields == [Type::PTR]
}
