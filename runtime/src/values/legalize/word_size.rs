//! Decides whether a function needs 64-bit integers, which are an optional feature of a GPU.
//!
//! Many shaders that have none in their source get some on the way: LLVM moves small structs and
//! bit-fields in an `i64`, sums loops in an `i33`, and rules look at the bits of a `double`.

use crate::ir::{BinaryOp, Body, CastOp, Inst, Module, Op, Type, Value};
use crate::pass::{Context, dead_code};

/// The widest integer that the function is to compute with: `i32` if that is enough.
pub(super) fn choose(module: &Module<'_>, body: &mut Body, cx: &Context<'_>) -> Type {
    if !body.unordered().any(|(_, data)| is_wide(module, data.ty)) {
        return Type::I64;
    }
    // Dead code must not make the function need `i64`.
    dead_code::run(module, body, cx);

    let mut has_arithmetic = false;
    let mut has_double_bits = false;
    for (inst, data) in body.unordered() {
        let is_wide_variable =
            |value: Value| !value.is_const() && is_wide(module, module.type_of(body, value));
        let involves_wide = is_wide(module, data.ty) || body.operands(inst).any(is_wide_variable);
        if data.op.is_debug() || !involves_wide {
            continue;
        }
        if !can_split(module, body, inst) {
            return Type::I64;
        }
        match data.op {
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) => {
                has_arithmetic |= data.ty == Type::I64;
            }
            Op::Cast(CastOp::Bitcast) => has_double_bits = true,
            _ => {}
        }
    }
    // Arithmetic on `i64` is taken to be the shader's own, which the GPU does faster whole.
    if has_arithmetic && !has_double_bits { Type::I64 } else { Type::I32 }
}

fn is_wide(module: &Module<'_>, ty: Type) -> bool {
    match ty {
        Type::I1 | Type::I32 | Type::F32 | Type::VOID => false,
        _ => module.types.int_bits(module.types.scalar(ty)).is_some_and(|bits| bits > u32::BITS),
    }
}

/// Whether an instruction with a wide operand or result can work on two words instead.
fn can_split(module: &Module<'_>, body: &Body, inst: Inst) -> bool {
    for value in body.operands(inst).chain([inst.into()]) {
        let ty = module.type_of(body, value);
        if module.types.vector_len(ty).is_some() {
            return false;
        }
        let is_number = module.as_bits(value).is_some() || module.is_undefined(value);
        let comes_from_outside = value.as_inst().is_none() && !is_number;
        if is_wide(module, ty) && (comes_from_outside || module.types.int_bits(ty) > Some(64)) {
            return false;
        }
    }
    match body[inst].op {
        Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => false,
        Op::Binary(_) | Op::ICmp(_) | Op::Select | Op::Phi => true,
        Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) => true,
        Op::Cast(CastOp::Bitcast) => {
            let from = module.type_of(body, body.operand(inst, 0));
            from == Type::F64 || body[inst].ty == Type::F64
        }
        _ => false,
    }
}
