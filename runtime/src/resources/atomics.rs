//! Lowers `atomicrmw` and `cmpxchg` on a pointer into a buffer or a texture.

use dxtab_table::model::Role;

use crate::OpCode;
use crate::enums::AtomicBinOpCode;
use crate::ir::{AtomicOp, IntPredicate, Op, Type, Value};
use crate::memory::access::MemoryOp;
use crate::pass::{Arguments, Builder, Error, Result};

/// The GPU converts whole elements, so it cannot change a part of one atomically.
pub(super) fn check_typed_element(
    b: &Builder<'_, '_>,
    access: &MemoryOp,
    element: Type,
) -> Result<()> {
    if element == access.ty && b.module.types.int_bits(element).is_some() {
        return Ok(());
    }
    let message =
        "an atomic on a typed buffer or a texture needs elements that are one integer each";
    Err(Error::new(message).help("use a structured buffer"))
}

/// Returns the result of the instruction.
pub(super) fn lower(
    b: &mut Builder<'_, '_>,
    access: &MemoryOp,
    handle: Value,
    coordinates: &[Value],
) -> Result<Value> {
    let is_integer = matches!(access.ty, Type::I32 | Type::I64);
    let operand = b.body.operand(access.inst, 1);
    match b.body[access.inst].op {
        Op::AtomicRmw(operation, _) => match operation_code(operation) {
            Some(code) if is_integer => Ok(binary(b, code, handle, coordinates, operand)),
            _ => Err(unsupported(b, operation.name(), access.ty)),
        },
        _ if is_integer => {
            let arguments = Arguments::on(handle)
                .with_all(Role::Coordinate, coordinates)
                .with(Role::Expected, operand)
                .with(Role::Value, b.body.operand(access.inst, 2));
            let old = b.op_by_roles(OpCode::AtomicCompareExchange, &[access.ty], &arguments);
            let is_exchanged = b.icmp(IntPredicate::Eq, old, operand);
            let pair = b.body[access.inst].ty;
            Ok(b.pack(pair, &[old, is_exchanged]))
        }
        op => Err(unsupported(b, op.keyword(), access.ty)),
    }
}

fn operation_code(operation: AtomicOp) -> Option<AtomicBinOpCode> {
    Some(match operation {
        AtomicOp::Add => AtomicBinOpCode::Add,
        AtomicOp::And => AtomicBinOpCode::And,
        AtomicOp::Or => AtomicBinOpCode::Or,
        AtomicOp::Xor => AtomicBinOpCode::Xor,
        AtomicOp::Min => AtomicBinOpCode::IMin,
        AtomicOp::Max => AtomicBinOpCode::IMax,
        AtomicOp::UMin => AtomicBinOpCode::UMin,
        AtomicOp::UMax => AtomicBinOpCode::UMax,
        AtomicOp::Xchg => AtomicBinOpCode::Exchange,
        _ => return None,
    })
}

fn unsupported(b: &Builder<'_, '_>, operation: &str, ty: Type) -> Error {
    let message = format!("DXIL has no atomic `{operation}` of `{}`", b.module.types.spelling(ty));
    Error::new(message).help(
        "it can add, subtract, and, or, xor, min, max, exchange and compare 32-bit and 64-bit \
         integers",
    )
}

/// Returns the old value.
pub(super) fn binary(
    b: &mut Builder<'_, '_>,
    code: AtomicBinOpCode,
    handle: Value,
    coordinates: &[Value],
    operand: Value,
) -> Value {
    let arguments = Arguments::on(handle)
        .with(Role::AtomicOperation, b.i32(code as u32))
        .with_all(Role::Coordinate, coordinates)
        .with(Role::Value, operand);
    b.op_by_roles(OpCode::AtomicBinOp, &[b.type_of(operand)], &arguments)
}
