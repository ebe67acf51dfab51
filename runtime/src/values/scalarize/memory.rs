//! Loads and stores of several leaves. They are left only where memory is not the module's to
//! lay out, as behind a pointer parameter.

use super::Scalarizer;
use crate::ir::{Access, Flags, Inst, Op, Operands, Type, TypeData, Types, Value};
use crate::values::parts::Splitter;

/// Whether a type holds a vector whose lanes do not each start at a byte.
fn has_packed_lanes(types: &Types<'_>, ty: Type) -> bool {
    match types[ty] {
        TypeData::Vector { element, .. } => {
            types.bit_width(element).is_some_and(|bits| bits % 8 != 0)
        }
        _ => types[ty]
            .parts()
            .any(|part| types.leaf_count(part) > 0 && has_packed_lanes(types, part)),
    }
}

impl Scalarizer<'_, '_, '_, '_> {
    pub(super) fn load_or_store(&mut self, inst: Inst, operands: &[Value]) {
        let data = self.cursor.body[inst];
        let (Op::Load(access) | Op::Store(access)) = data.op else { return };
        let (pointer, stored) =
            (operands[operands.len() - 1], (operands.len() == 2).then(|| operands[0]));
        let ty = stored.map_or(data.ty, |value| self.cursor.type_of(value));
        if access.ordering.is_some() || has_packed_lanes(&self.cursor.module.types, ty) {
            return self.keep_whole(inst);
        }
        let align = access.align.map_or(self.cursor.module.types.align(ty), |align| align.bytes());
        let stored = stored.map(|value| self.leaves(value));
        let mut places = Vec::new();
        self.visit_leaves(ty, 0, &mut |leaf, offset| places.push((leaf, offset)));
        let accesses = places.into_iter().enumerate().map(|(index, (leaf, offset))| {
            let (address, access) =
                (self.offset(pointer, leaf, offset), Access::aligned(align | offset));
            Value::from(match &stored {
                Some(leaves) => self.cursor.insert(
                    Op::Store(access),
                    Type::VOID,
                    data.flags,
                    &[leaves[index], address],
                ),
                None => self.cursor.insert(Op::Load(access), leaf, data.flags, &[address]),
            })
        });
        let accesses: Operands = accesses.collect();
        if stored.is_some() { self.cursor.body.remove(inst) } else { self.split(inst, &accesses) }
    }

    fn offset(&mut self, pointer: Value, leaf: Type, bytes: u64) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let size = self.cursor.module.types.size(leaf);
        let (unit, count) =
            if bytes.is_multiple_of(size) { (leaf, bytes / size) } else { (Type::I8, bytes) };
        let index = self.cursor.i32(count as u32);
        self.cursor.gep(unit, pointer, &[index], Flags::INBOUNDS)
    }
}
