//! Loads and stores of several leaves. They are left only where memory is not the module's to
//! lay out, as behind a pointer parameter.

use super::scalarizer::Scalarizer;
use crate::ir::{Access, Flags, Inst, Op, Operands, Type, TypeData, Types, Value};
use crate::values::parts::Splitter;

/// Where one leaf of a larger access lies.
struct LeafAccess {
    ty: Type,
    offset: u64,
    access: Access,
}

impl Scalarizer<'_, '_, '_, '_> {
    pub(super) fn load(&mut self, inst: Inst, access: Access, pointer: Value) {
        let data = self.cursor.body[inst];
        let Some(leaves) = self.leaf_accesses(data.ty, access) else {
            self.keep_whole(inst);
            return;
        };
        let mut values = Operands::new();
        for leaf in leaves {
            let address = self.leaf_address(pointer, &leaf);
            let load = self.cursor.insert(Op::Load(leaf.access), leaf.ty, data.flags, &[address]);
            values.push(load.into());
        }
        self.split(inst, &values);
    }

    pub(super) fn store(&mut self, inst: Inst, access: Access, value: Value, pointer: Value) {
        let flags = self.cursor.body[inst].flags;
        let Some(leaves) = self.leaf_accesses(self.cursor.type_of(value), access) else {
            self.keep_whole(inst);
            return;
        };
        for (leaf, value) in leaves.into_iter().zip(self.leaves(value)) {
            let address = self.leaf_address(pointer, &leaf);
            self.cursor.insert(Op::Store(leaf.access), Type::VOID, flags, &[value, address]);
        }
        self.cursor.body.remove(inst);
    }

    /// The accesses that one of type `ty` splits into, or `None` if it must stay whole.
    fn leaf_accesses(&self, ty: Type, access: Access) -> Option<Vec<LeafAccess>> {
        let types = &self.cursor.module.types;
        if access.ordering.is_some() || has_packed_lanes(types, ty) {
            return None;
        }
        let align = access.align.map_or(types.align(ty), |align| align.bytes());
        let mut leaves = Vec::new();
        self.visit_leaves(ty, 0, &mut |ty, offset| {
            // `Access::aligned` takes the lowest set bit, which is the alignment of both.
            leaves.push(LeafAccess { ty, offset, access: Access::aligned(align | offset) });
        });
        Some(leaves)
    }

    fn leaf_address(&mut self, pointer: Value, leaf: &LeafAccess) -> Value {
        if leaf.offset == 0 {
            return pointer;
        }
        let types = &self.cursor.module.types;
        let unit = if leaf.offset.is_multiple_of(types.size(leaf.ty)) { leaf.ty } else { Type::I8 };
        let index = leaf.offset / types.size(unit);
        let index = self.cursor.i32(index as u32);
        self.cursor.gep(unit, pointer, &[index], Flags::INBOUNDS)
    }
}

/// Whether a type holds a vector whose lanes do not each start at a byte.
fn has_packed_lanes(types: &Types<'_>, ty: Type) -> bool {
    if let TypeData::Vector { element, .. } = types[ty] {
        return types.bit_width(element).is_some_and(|bits| bits % 8 != 0);
    }
    types[ty].parts().any(|part| types.leaf_count(part) > 0 && has_packed_lanes(types, part))
}
