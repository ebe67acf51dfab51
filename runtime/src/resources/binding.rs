//! A binding call: the intrinsic that gives a handle for a register, or for a place in a
//! descriptor heap. These functions read and write the form that the `bindings` pass leaves.

use dxtab_table::model::Native;

use crate::ir::{Global, Inst, Type, Value};
use crate::pass::Builder;

const NON_UNIFORM_INDEX: &str = "llvm.dx.resource.nonuniformindex";

/// All that a binding call says, except its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Binding {
    /// The intrinsic. Its result has the type of the resource.
    pub callee: Global,
    /// `None` for a descriptor heap.
    pub registers: Option<Registers>,
    /// Whether the index may differ between the lanes of a wave.
    pub is_non_uniform: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Registers {
    pub space: u32,
    pub first: FirstRegister,
    /// 0 or `u32::MAX` for an unbounded array.
    pub count: u32,
    /// The address of the resource's name, or null.
    pub name: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FirstRegister {
    Explicit(u32),
    /// The source names no register. Such resources get theirs in this order.
    Implicit {
        order: u32,
    },
}

/// Which operand of `call` is the index, if it is a binding call.
pub(super) fn index_operand(b: &Builder<'_, '_>, call: Inst) -> Option<usize> {
    match b.native(call)? {
        Native::HandleFromBinding | Native::HandleFromImplicitBinding => Some(3),
        Native::HandleFromHeap => Some(0),
        _ => None,
    }
}

impl Binding {
    /// The binding and the index of a handle that is the result of a binding call. `None` for any
    /// other value, and for a call whose registers or name are not constants.
    pub fn of(b: &Builder<'_, '_>, handle: Value) -> Option<(Self, Value)> {
        let call = handle.as_inst()?;
        let mut index = b.body.operand(call, index_operand(b, call)?);
        let mark = index.as_inst().filter(|&inst| b.native(inst) == Some(Native::NonUniformIndex));
        if let Some(mark) = mark {
            index = b.body.operand(mark, 0);
        }
        let registers = match b.native(call)? {
            Native::HandleFromHeap => None,
            native => Some(read_registers(b, call, native)?),
        };
        let callee = b.body[call].op.callee()?;
        Some((Self { callee, registers, is_non_uniform: mark.is_some() }, index))
    }

    /// Inserts a binding call, and returns its handle.
    pub fn emit(self, b: &mut Builder<'_, '_>, mut index: Value) -> Value {
        if self.is_non_uniform {
            index = mark_non_uniform(b, index);
        }
        let Some(Registers { space, first, count, name }) = self.registers else {
            return b.call(self.callee, &[index]);
        };
        let numbers = match first {
            FirstRegister::Explicit(register) => [space, register, count],
            FirstRegister::Implicit { order } => [order, space, count],
        };
        let [first, second, third] = numbers.map(|number| b.i32(number));
        b.call(self.callee, &[first, second, third, index, name])
    }

    /// The binding without its mark, which is the same for all handles of one resource.
    pub fn resource(self) -> Self {
        Self { is_non_uniform: false, ..self }
    }
}

fn read_registers(b: &Builder<'_, '_>, call: Inst, native: Native) -> Option<Registers> {
    let number = |operand| u32::try_from(b.module.as_u64(b.body.operand(call, operand))?).ok();
    let (space, first) = if native == Native::HandleFromImplicitBinding {
        (number(1)?, FirstRegister::Implicit { order: number(0)? })
    } else {
        (number(0)?, FirstRegister::Explicit(number(1)?))
    };
    let name = b.body.operand(call, 4);
    if !name.is_const() {
        return None;
    }
    Some(Registers { space, first, count: number(2)?, name })
}

pub(super) fn mark_non_uniform(b: &mut Builder<'_, '_>, index: Value) -> Value {
    b.call_native(Native::NonUniformIndex, NON_UNIFORM_INDEX, Type::I32, &[index])
}
