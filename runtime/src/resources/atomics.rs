//! Lowers `atomicrmw` and `cmpxchg` on a pointer into a buffer.

use crate::OpCode;
use crate::enums::AtomicBinOpCode;
use crate::ir::{AtomicOp, BinaryOp, IntPredicate, Op, Type, Value};
use crate::memory::access::MemoryOp;
use crate::memory::cells::reinterpret;
use crate::pass::{Builder, Refusal, Result};

pub(super) fn on_typed(
    b: &mut Builder<'_, '_>,
    op: &MemoryOp,
    handle: Value,
    index: Value,
    element: Type,
) -> Result<Value> {
    if element != op.ty || b.module.types.int_bits(element).is_none() {
        let refusal =
            Refusal::new("an atomic on a typed buffer needs elements that are one integer each");
        return Err(refusal.help("use a structured buffer"));
    }
    let unused = b.module.undef(Type::I32);
    lower(b, op, handle, [index, unused])
}

pub(super) fn lower(
    b: &mut Builder<'_, '_>,
    op: &MemoryOp,
    handle: Value,
    at: [Value; 2],
) -> Result<Value> {
    let unsupported = |b: &Builder<'_, '_>, what: &str| {
        Refusal::new(format!("DXIL has no atomic `{what}` of `{}`", b.module.types.spelling(op.ty)))
            .help("it can add, subtract, and, or, xor, min, max, exchange and compare 32-bit and 64-bit integers")
    };
    let mut operand = b.body.operand(op.inst, 1);
    let Op::AtomicRmw(operation, _) = b.body[op.inst].op else {
        if !matches!(op.ty, Type::I32 | Type::I64) {
            return Err(unsupported(b, "cmpxchg"));
        }
        let args =
            [handle, at[0], at[1], b.module.undef(Type::I32), operand, b.body.operand(op.inst, 2)];
        let old = b.op(OpCode::AtomicCompareExchange, &[op.ty], &args);
        let is_exchanged = b.icmp(IntPredicate::Eq, old, operand);
        let pair = b.body[op.inst].ty;
        return Ok(b.pack(pair, &[old, is_exchanged]));
    };
    let code = match (operation, op.ty) {
        (AtomicOp::Xchg, Type::F32) => {
            operand = reinterpret(b, operand, Type::I32);
            AtomicBinOpCode::Exchange
        }
        (_, ty) if !matches!(ty, Type::I32 | Type::I64) => {
            return Err(unsupported(b, operation.keyword()));
        }
        (AtomicOp::Sub, ty) => {
            let zero = b.module.zero(ty);
            operand = b.binary(BinaryOp::Sub, zero, operand);
            AtomicBinOpCode::Add
        }
        (AtomicOp::Add, _) => AtomicBinOpCode::Add,
        (AtomicOp::And, _) => AtomicBinOpCode::And,
        (AtomicOp::Or, _) => AtomicBinOpCode::Or,
        (AtomicOp::Xor, _) => AtomicBinOpCode::Xor,
        (AtomicOp::Min, _) => AtomicBinOpCode::IMin,
        (AtomicOp::Max, _) => AtomicBinOpCode::IMax,
        (AtomicOp::UMin, _) => AtomicBinOpCode::UMin,
        (AtomicOp::UMax, _) => AtomicBinOpCode::UMax,
        (AtomicOp::Xchg, _) => AtomicBinOpCode::Exchange,
        _ => return Err(unsupported(b, operation.keyword())),
    };
    let old = binary(b, code, handle, at, operand);
    Ok(reinterpret(b, old, op.ty))
}

/// Gives the old value.
pub(super) fn binary(
    b: &mut Builder<'_, '_>,
    code: AtomicBinOpCode,
    handle: Value,
    at: [Value; 2],
    operand: Value,
) -> Value {
    let args = [handle, b.i32(code as u32), at[0], at[1], b.module.undef(Type::I32), operand];
    b.op(OpCode::AtomicBinOp, &[b.type_of(operand)], &args)
}
