//! Brings an `atomicrmw` into the set of operations that Direct3D has, for any kind of memory.

use crate::ir::{AtomicOp, BinaryOp, CastOp, Cursor, Inst, Op};

/// A subtraction becomes an addition, and an exchange of floats becomes an exchange of their bits.
/// Returns the instruction that now does the work.
pub(crate) fn canonicalize(cursor: &mut Cursor<'_, '_>, atomic: Inst) -> Inst {
    let data = cursor.body[atomic];
    let Op::AtomicRmw(operation, access) = data.op else {
        return atomic;
    };
    cursor.move_before(atomic);
    let pointer = cursor.body.operand(atomic, 0);
    let value = cursor.body.operand(atomic, 1);
    match (operation, cursor.module.types.float_kind(data.ty)) {
        (AtomicOp::Sub, _) => {
            let zero = cursor.module.zero(data.ty);
            let negated = cursor.binary(BinaryOp::Sub, zero, value);
            cursor.body.set_operand(atomic, 1, negated);
            cursor.body[atomic].op = Op::AtomicRmw(AtomicOp::Add, access);
            atomic
        }
        (AtomicOp::Xchg, Some(float)) => {
            let integer = cursor.module.types.int(float.bits());
            let bits = cursor.cast(CastOp::Bitcast, value, integer);
            let exchange = cursor.insert(data.op, integer, data.flags, &[pointer, bits]);
            let old = cursor.cast(CastOp::Bitcast, exchange.into(), data.ty);
            cursor.body.replace(atomic, old);
            cursor.move_before(exchange);
            exchange
        }
        _ => atomic,
    }
}
