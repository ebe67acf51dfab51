//! Gives a meaning to what LLVM leaves undefined and the validator refuses.
//!
//! Afterwards `undef` is only an input of a phi or an operand that an op ignores, no integer is
//! divided by a constant zero, and no constant index lies outside its array.

use dxtab_table::model;

use super::job::Job;
use crate::Diagnostic;
use crate::ir::{BinaryOp, ConstData, Inst, Op, TypeData, Value};

/// `insts` has each definition before its uses, other than those in phis.
pub(super) fn define(job: &mut Job<'_, '_>, insts: &[Inst]) {
    for &inst in insts {
        let op = job.body[inst].op;
        if op == Op::Phi {
            continue;
        }
        for (index, operand) in job.body.operand_list(inst).into_iter().enumerate() {
            if job.module.is_undefined(operand) && is_read(job, inst, index) {
                let zero = job.module.zero(job.type_of(operand));
                job.body.set_operand(inst, index, zero);
            }
        }
        match op {
            Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => {
                divide(job, inst);
            }
            Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => access(job, inst, 0),
            Op::Store(_) => access(job, inst, 1),
            Op::ExtractValue => extract(job, inst),
            _ => {}
        }
    }
}

/// Whether an operand's value matters. An op that takes a handle ignores some, which the
/// validator then wants undefined: spare coordinates, and values outside a store's mask.
fn is_read(job: &Job<'_, '_>, inst: Inst, index: usize) -> bool {
    const STORED_VALUES: usize = 4;
    let Some(op) = job.op(inst) else { return true };
    if job.handle_operand(inst).is_none() {
        return true;
    }
    let mask = job.operand_index(op, "mask").filter(|_| op.result == model::Type::Void);
    mask.is_some_and(|mask| {
        let bits = job.module.as_u64(job.body.operand(inst, mask)).unwrap_or(0);
        let lane = (index + STORED_VALUES).checked_sub(mask).filter(|&lane| lane < STORED_VALUES);
        lane.is_some_and(|lane| bits >> lane & 1 != 0)
    })
}

fn divide(job: &mut Job<'_, '_>, inst: Inst) {
    if job.module.as_u64(job.body.operand(inst, 1)) == Some(0) {
        let warning = Diagnostic::warning("an integer is divided by zero")
            .note("the result has every bit set, as Direct3D gives for unsigned numbers");
        job.report(inst, warning);
        let ones = job.module.int(job.body[inst].ty, -1);
        job.body.replace(inst, ones);
    }
}

fn access(job: &mut Job<'_, '_>, inst: Inst, pointer: usize) {
    let pointer = job.body.operand(inst, pointer);
    let fault = match outside_index(job, pointer) {
        Some((index, len)) => format!("index {index} is outside an array of {len} elements"),
        None if job.module.const_data(pointer) == Some(&ConstData::Zero) => {
            "a null or undefined pointer is used".into()
        }
        None => return,
    };
    job.report(inst, Diagnostic::warning(fault).note("a read gives zero, and a write is left out"));
    let zero = job.module.zero(job.body[inst].ty);
    job.body.replace(inst, zero);
}

/// A constant index that lies outside its array, and the array's length.
fn outside_index(job: &Job<'_, '_>, pointer: Value) -> Option<(i64, u64)> {
    let (gep, Op::Gep(array)) = job.body.definition(pointer)? else { return None };
    let (&TypeData::Array { len, .. }, &[_, _, index]) =
        (&job.module.types[array], &job.body.operand_list(gep)[..])
    else {
        return None;
    };
    let index = job.module.as_i64(index)?;
    (index.cast_unsigned() >= len).then_some((index, len))
}

/// The validator takes fields only from calls, so one of a constant must be folded.
fn extract(job: &mut Job<'_, '_>, inst: Inst) {
    if let [whole, index] = job.body.operand_list(inst)[..]
        && let Some(index) = job.module.as_u64(index)
        && let Some(field) = job.module.const_member(whole, index)
    {
        job.body.replace(inst, field);
    }
}
