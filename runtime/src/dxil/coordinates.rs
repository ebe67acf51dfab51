//! Gives each load, store and atomic the integer coordinates that its kind of resource takes.
//!
//! The validator wants exactly those defined. LLVM gives a byte-address buffer a second one, an
//! offset, and its optimiser may leave a coordinate undefined in code that cannot run.

use dxtab_table::model::{Op, Role};
use smallvec::SmallVec;

use super::context::{Call, FunctionContext};
use super::resources::Handles;
use crate::ir::{BinaryOp, Cursor, Inst, Type};
use crate::resource::Contents;

pub(super) fn complete(fx: &mut FunctionContext<'_, '_>, calls: &[Call<'_>], handles: &Handles) {
    for &Call { inst, op } in calls {
        complete_call(fx, inst, op, handles);
    }
}

/// `None` if the call has no coordinates.
fn complete_call(
    fx: &mut FunctionContext<'_, '_>,
    call: Inst,
    op: &Op,
    handles: &Handles,
) -> Option<()> {
    let properties = handles.get(fx.handle_operand(call)?)?.properties;
    let kind = fx.cx.table.resource_kind(properties.kind as u8)?;
    // The opcode is the call's first operand.
    let positions: SmallVec<[usize; 4]> = op
        .operands_with(Role::Coordinate)
        .map(|index| index + 1)
        .filter(|&position| fx.type_of(fx.body.operand(call, position)) == Type::I32)
        .collect();
    let (needed, unneeded) = positions.split_at_checked(kind.coordinates.into())?;
    let &first = needed.first()?;

    for &position in needed {
        if fx.module.is_undefined(fx.body.operand(call, position)) {
            let zero = fx.module.i32(0);
            fx.body.set_operand(call, position, zero);
        }
    }
    if kind.texture {
        return Some(());
    }
    for &position in unneeded {
        let offset = fx.body.operand(call, position);
        if properties.contents == Contents::Bytes && !fx.module.is_undefined(offset) {
            let address = fx.body.operand(call, first);
            let mut cursor = Cursor::before(fx.module, &mut fx.body, call);
            let sum = cursor.binary(BinaryOp::Add, address, offset);
            fx.body.set_operand(call, first, sum);
        }
        let undef = fx.module.undef(Type::I32);
        fx.body.set_operand(call, position, undef);
    }
    Some(())
}
