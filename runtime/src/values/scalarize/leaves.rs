//! Which types are leaves, and going between a whole value and its leaves.

use cranelift_entity::{EntityRef, PrimaryMap};
use dxtab_table::Version;
use dxtab_table::model::MAX_LANES;
use smallvec::SmallVec;

use super::Scalarizer;
use crate::ir::{Operands, Type, TypeData, Types, Value};
use crate::values::parts::{PartTypes, Splitter, as_split};

/// More scalars than any of HLSL's matrices has.
const LARGE: u64 = 16;

#[derive(Default)]
pub(super) struct Shapes {
    /// For each type: `None` if it is a leaf, or else how many leaves it has.
    counts: PrimaryMap<Type, Option<u32>>,
    /// Whether some type has so many scalars that its values could pass a limit.
    pub has_large: bool,
}

impl Shapes {
    /// Catches up with the types that were made since the last call.
    pub fn update(&mut self, types: &Types<'_>, version: Version) {
        for ty in (self.counts.len()..types.all().len()).map(Type::new) {
            let count = |member: &Type| self.leaf_count(*member) as u64;
            let leaves = match &types[ty] {
                TypeData::Vector { element, len } => {
                    (!is_native_vector(*element, *len, version)).then_some(u64::from(*len))
                }
                TypeData::Array { element, len } => Some(count(element).saturating_mul(*len)),
                TypeData::Struct { name: Some(name), fields, .. } if is_object(name, fields) => {
                    None
                }
                TypeData::Struct { fields, .. } => Some(fields.iter().map(count).sum()),
                _ => None,
            };
            self.has_large |= types.leaf_count(ty) > LARGE;
            self.counts.push(leaves.map(|count| count.try_into().unwrap_or(u32::MAX)));
        }
    }

    pub fn leaf_count(&self, ty: Type) -> usize {
        self.split_count(ty).unwrap_or(1) as usize
    }

    /// Only integer types, which are leaves, are made between updates.
    fn split_count(&self, ty: Type) -> Option<u32> {
        self.counts.get(ty).copied().flatten()
    }
}

fn is_native_vector(element: Type, len: u32, version: Version) -> bool {
    const LANES: [Type; 7] =
        [Type::I1, Type::I16, Type::I32, Type::I64, Type::F16, Type::F32, Type::F64];
    version >= Version::VECTORS && (2..=MAX_LANES.into()).contains(&len) && LANES.contains(&element)
}

/// Whether a struct is a handle or the like, whose inside is the driver's business.
fn is_object(name: &str, fields: &[Type]) -> bool {
    name.starts_with("dx.types.") && fields == [Type::PTR]
}

impl Scalarizer<'_, '_, '_, '_> {
    #[inline]
    pub(super) fn is_leaf(&self, ty: Type) -> bool {
        self.shapes.split_count(ty).is_none()
    }

    #[inline]
    pub(super) fn is_leaf_value(&self, value: Value) -> bool {
        self.is_leaf(self.cursor.type_of(value))
    }

    pub(super) fn leaves(&mut self, value: Value) -> Operands {
        if self.is_leaf_value(value) { Operands::from_slice(&[value]) } else { self.parts(value) }
    }

    /// The members of a type that have leaves, each with its index.
    fn members(&self, ty: Type) -> SmallVec<[(u32, Type); 4]> {
        let types = &self.cursor.module.types;
        let count = types.member_count(ty).filter(|_| self.shapes.leaf_count(ty) > 0);
        let all = (0..count.unwrap_or(0)).filter_map(|at| Some((at as u32, types.member(ty, at)?)));
        all.filter(|&(_, member)| self.shapes.leaf_count(member) > 0).collect()
    }

    /// Calls `visit` with each leaf's type and its offset in memory.
    pub(super) fn visit_leaves(&self, ty: Type, offset: u64, visit: &mut impl FnMut(Type, u64)) {
        if self.is_leaf(ty) {
            return visit(ty, offset);
        }
        for (index, member) in self.members(ty) {
            let inner = self.cursor.module.types.member_offset(ty, index.into());
            self.visit_leaves(member, offset.saturating_add(inner), visit);
        }
    }

    pub(super) fn leaf_types(&self, ty: Type) -> PartTypes {
        let mut types = PartTypes::new();
        self.visit_leaves(ty, 0, &mut |leaf, _| types.push(leaf));
        types
    }

    /// Where the leaves of a member start among those of `whole`; `None` if it is inside a leaf.
    pub(super) fn first_leaf(&self, whole: Value, indices: &[Value]) -> Option<usize> {
        let module = &*self.cursor.module;
        let (mut ty, mut first) = (self.cursor.type_of(whole), 0);
        for &index in indices {
            let index = module.as_u64(index).filter(|_| !self.is_leaf(ty))?;
            let member = module.types.member(ty, index)?;
            first += match &module.types[ty] {
                TypeData::Struct { fields, .. } => fields[..index as usize]
                    .iter()
                    .map(|&field| self.shapes.leaf_count(field))
                    .sum(),
                _ => self.shapes.leaf_count(member) * index as usize,
            };
            ty = member;
        }
        Some(first)
    }

    pub(super) fn extract_leaves(&mut self, value: Value, leaves: &mut Operands) {
        if self.is_leaf_value(value) {
            return leaves.push(value);
        }
        for (index, _) in self.members(self.cursor.type_of(value)) {
            let member = self.cursor.extract(value, index);
            self.extract_leaves(member, leaves);
        }
    }

    /// The value itself, or if it is split a whole one that is built at the cursor.
    #[inline]
    pub(super) fn whole(&mut self, value: Value) -> Value {
        let Some(split) = as_split(self.cursor.body, value) else { return value };
        let leaves = self.cursor.body.operand_list(split);
        self.build(self.cursor.body[split].ty, &mut &leaves[..])
    }

    fn build(&mut self, ty: Type, leaves: &mut &[Value]) -> Value {
        if self.is_leaf(ty) {
            return *leaves.split_off_first().expect("there is a value for each leaf");
        }
        let indices = self.members(ty);
        let members: Operands =
            indices.iter().map(|&(_, member)| self.build(member, leaves)).collect();
        if self.cursor.module.types.member_count(ty) == Some(members.len() as u64) {
            return self.cursor.pack(ty, &members);
        }
        let empty = self.cursor.module.poison(ty);
        let filled = indices.into_iter().zip(members);
        filled.fold(empty, |whole, ((index, _), member)| {
            self.cursor.with_member(whole, index, member)
        })
    }
}
