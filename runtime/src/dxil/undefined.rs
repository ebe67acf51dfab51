//! Gives a meaning to what LLVM leaves undefined and the validator refuses.
//!
//! Afterwards `undef` is only an input of a phi or an operand that an op ignores, no integer is
//! divided by a constant zero, and no constant index lies outside its array.

use dxtab_table::model::Role;

use super::context::FunctionContext;
use crate::Diagnostic;
use crate::ir::{BinaryOp, ConstData, Inst, Op, TypeData, Value};

/// `insts` has each definition before its uses, other than those in phis.
pub(super) fn define(fx: &mut FunctionContext<'_, '_>, insts: &[Inst]) {
    for &inst in insts {
        let op = fx.body[inst].op;
        if op == Op::Phi {
            continue;
        }
        for (index, operand) in fx.body.operand_list(inst).into_iter().enumerate() {
            if fx.module.is_undefined(operand) && is_read(fx, inst, index) {
                let zero = fx.module.zero(fx.type_of(operand));
                fx.body.set_operand(inst, index, zero);
            }
        }
        match op {
            Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => {
                fold_division_by_zero(fx, inst);
            }
            Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => {
                remove_invalid_access(fx, inst, 0)
            }
            Op::Store(_) => remove_invalid_access(fx, inst, 1),
            Op::ExtractValue => fold_extract(fx, inst),
            _ => {}
        }
    }
}

/// Whether an operand's value matters. An op that takes a handle ignores some, which the
/// validator then wants undefined: spare coordinates, and values outside a store's mask. So does an
/// op that reads an input, where a stage has only one vertex.
fn is_read(fx: &FunctionContext<'_, '_>, inst: Inst, position: usize) -> bool {
    let Some(call) = fx.op_call(inst) else {
        // A vector is built up from `undef`, and a shuffle of one vector has it as the other.
        return !matches!(
            (fx.body[inst].op, position),
            (Op::InsertElement, 0) | (Op::ShuffleVector, 1)
        );
    };
    if fx.handle_operand(inst).is_none() && call.operand(Role::Input).is_none() {
        return true;
    }
    // The opcode is the call's first operand.
    let has_position = |index: usize| index + 1 == position;
    let has_role = |role| call.op.operands_with(role).any(has_position);
    if has_role(Role::Expected) || has_role(Role::Row) {
        return true;
    }
    let Some(lane) = call.op.operands_with(Role::Value).position(has_position) else {
        return false;
    };
    let mask = call.operand(Role::Mask).and_then(|mask| fx.module.as_u64(mask));
    mask.is_none_or(|mask| (mask >> lane) & 1 != 0)
}

fn fold_division_by_zero(fx: &mut FunctionContext<'_, '_>, inst: Inst) {
    if fx.module.as_u64(fx.body.operand(inst, 1)) == Some(0) {
        let warning = Diagnostic::warning("an integer is divided by zero")
            .note("the result has every bit set, as Direct3D gives for unsigned numbers");
        fx.report(inst, warning);
        let ones = fx.module.int(fx.body[inst].ty, -1);
        fx.body.replace(inst, ones);
    }
}

fn remove_invalid_access(fx: &mut FunctionContext<'_, '_>, inst: Inst, pointer_position: usize) {
    let pointer = fx.body.operand(inst, pointer_position);
    let message = match index_out_of_bounds(fx, pointer) {
        Some((index, len)) => format!("index {index} is outside an array of {len} elements"),
        None if fx.module.const_data(pointer) == Some(&ConstData::Zero) => {
            "a null or undefined pointer is used".into()
        }
        None => return,
    };
    fx.report(
        inst,
        Diagnostic::warning(message).note("a read gives zero, and a write is left out"),
    );
    let zero = fx.module.zero(fx.body[inst].ty);
    fx.body.replace(inst, zero);
}

/// A constant index that lies outside its array, and the array's length.
fn index_out_of_bounds(fx: &FunctionContext<'_, '_>, pointer: Value) -> Option<(i64, u64)> {
    let (gep, Op::Gep(array)) = fx.body.definition(pointer)? else { return None };
    let TypeData::Array { len, .. } = fx.module.types[array] else { return None };
    let [_, _, index] = fx.body.operand_list(gep)[..] else { return None };
    let index = fx.module.as_i64(index)?;
    (index.cast_unsigned() >= len).then_some((index, len))
}

/// The validator allows `extractvalue` only on a call's result, so one on a constant is folded.
fn fold_extract(fx: &mut FunctionContext<'_, '_>, inst: Inst) {
    if let [whole, index] = fx.body.operand_list(inst)[..]
        && let Some(index) = fx.module.as_u64(index)
        && let Some(field) = fx.module.const_member(whole, index)
    {
        fx.body.replace(inst, field);
    }
}
