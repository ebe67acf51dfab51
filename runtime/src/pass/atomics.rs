//! Brings an `atomicrmw` into the set of operations that Direct3D has, for any kind of memory.

use crate::ir::{Access, AtomicOp, BinaryOp, CastOp, Cursor, Flags, Inst, Op, Ordering, Type};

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

/// Replaces a load by an atomic `or` with zero, or a store by an exchange, since Direct3D has no
/// atomic load or store. Returns the new instruction, or `None` unless the access is a load or
/// store of one number of 32 or 64 bits.
pub(crate) fn load_or_store_as_atomic(cursor: &mut Cursor<'_, '_>, inst: Inst) -> Option<Inst> {
    let operands = cursor.body.operand_list(inst);
    let (access, stored, pointer) = match (cursor.body[inst].op, &operands[..]) {
        (Op::Load(access), &[pointer]) => (access, None, pointer),
        (Op::Store(access), &[value, pointer]) => (access, Some(value), pointer),
        _ => return None,
    };
    let ty = cursor.type_of(stored.unwrap_or(inst.into()));
    let integer = match ty {
        Type::I32 | Type::F32 => Type::I32,
        Type::I64 | Type::F64 => Type::I64,
        _ => return None,
    };

    cursor.move_before(inst);
    let access = Access { ordering: Some(Ordering::Monotonic), ..access };
    let (operation, operand) = match stored {
        Some(value) => (AtomicOp::Xchg, cursor.cast(CastOp::Bitcast, value, integer)),
        None => (AtomicOp::Or, cursor.module.zero(integer)),
    };
    let op = Op::AtomicRmw(operation, access);
    let atomic = cursor.insert(op, integer, Flags::NONE, &[pointer, operand]);
    if stored.is_some() {
        cursor.body.remove(inst);
    } else {
        let loaded = cursor.cast(CastOp::Bitcast, atomic.into(), ty);
        cursor.body.replace(inst, loaded);
    }
    cursor.move_before(atomic);
    Some(atomic)
}
