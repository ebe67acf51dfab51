//! Reads and writes of memory whose layout is not ours to change, such as what a parameter points
//! at. Each scalar is accessed where it lies.

use crate::ir::{Access, Align, Flags, Op, Type, Value};
use crate::memory::access::{MemoryOp, Storage};
use crate::memory::address::Address;
use crate::memory::offset::Offset;
use crate::memory::ranges::alignment_of;
use crate::pass::{Builder, Result};

/// Such memory, as one access sees it.
pub(super) struct Foreign {
    root: Value,
    /// The constant part of the access's offset.
    start: i64,
    /// The alignment at `start`. Nothing says that the root itself has it.
    align: u64,
    access: Access,
    flags: Flags,
}

impl Foreign {
    pub fn new(b: &Builder<'_, '_>, op: &MemoryOp, address: &Address) -> Self {
        Self {
            root: address.root,
            start: address.offset.constant,
            align: op.align(&b.module.types),
            access: op.access,
            flags: b.body[op.inst].flags & Flags::VOLATILE,
        }
    }

    /// A pointer to the `ty` at byte `at`. It counts in that type if it can, and else in integers.
    fn pointer(&self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Value {
        if at.as_fixed() == Some(0) {
            return self.root;
        }
        let size = b.module.types.size(ty);
        let unit = if size.is_power_of_two() && at.alignment() >= size {
            ty
        } else {
            b.module.types.int(8 * at.alignment().min(4) as u32)
        };
        let index = at.clone().divided(b.module.types.size(unit)).emit(b);
        b.gep(unit, self.root, &[index], Flags::NONE)
    }

    fn access_at(&self, at: &Offset) -> Access {
        let align = alignment_of(self.align | at.constant.abs_diff(self.start));
        Access { align: Align::new(align), ..self.access }
    }
}

impl Storage for Foreign {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        let pointer = self.pointer(b, at, ty);
        Ok(b.insert(Op::Load(self.access_at(at)), ty, self.flags, &[pointer]).into())
    }

    fn write(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        let pointer = self.pointer(b, at, b.type_of(value));
        b.insert(Op::Store(self.access_at(at)), Type::VOID, self.flags, &[value, pointer]);
        Ok(())
    }
}
