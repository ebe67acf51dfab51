//! Two passes over the finished steps of an expansion, which need to know what uses each.

use alloc::vec;
use alloc::vec::Vec;

use super::step::{Action, Operand, Step};
use crate::eval::float;
use crate::model::{CastOp, FloatPredicate, Scalar, Table, Ty};

/// Drops the steps that nothing needs. Returns the result, under its new number.
pub(super) fn remove_unused(
    table: &Table,
    steps: &mut Vec<Step>,
    result: Option<Operand>,
) -> Option<Operand> {
    let mut is_needed = vec![false; steps.len()];
    if let Some(Operand::Step(index)) = result {
        is_needed[index as usize] = true;
    }
    for (index, step) in steps.iter().enumerate().rev() {
        is_needed[index] |= step.action.has_effect(table);
        if is_needed[index] {
            mark_operands(step, &mut is_needed);
        }
    }

    let mut new_indices = Vec::with_capacity(steps.len());
    for (step, is_needed) in core::mem::take(steps).into_iter().zip(is_needed) {
        new_indices.push(steps.len() as u32);
        if is_needed {
            steps.push(step);
        }
    }
    let renumber = |operand| match operand {
        Operand::Step(index) => Operand::Step(new_indices[index as usize]),
        other => other,
    };
    for operand in steps.iter_mut().flat_map(|step| &mut step.operands) {
        *operand = renumber(*operand);
    }
    result.map(renumber)
}

/// Keeps fast-math flags off tests for NaN and infinity, and off what feeds them, since those
/// flags would make the tests meaningless.
pub(super) fn protect_float_tests(steps: &mut [Step]) {
    let mut is_tested = vec![false; steps.len()];
    for (index, step) in steps.iter_mut().enumerate().rev() {
        if is_tested[index] || tests_float_class(step) {
            step.fast = false;
            mark_operands(step, &mut is_tested);
        }
    }
}

fn mark_operands(step: &Step, marks: &mut [bool]) {
    for operand in &step.operands {
        if let &Operand::Step(source) = operand {
            marks[source as usize] = true;
        }
    }
}

fn tests_float_class(step: &Step) -> bool {
    let is_special = |operand: &Operand| match *operand {
        Operand::Const(ty, bits) => ty.is_float() && !float::decode(bits, ty).is_finite(),
        _ => false,
    };
    match &step.action {
        Action::FloatCompare(FloatPredicate::Ord | FloatPredicate::Uno) => true,
        Action::FloatCompare(_) => {
            step.operands[0] == step.operands[1] || step.operands.iter().any(is_special)
        }
        Action::Cast(CastOp::Bitcast) => !step.ty.elem().is_some_and(Scalar::is_float),
        Action::Op(_, overload) => {
            step.ty.elem() == Some(Scalar::I1)
                && overload.iter().filter_map(Ty::elem).any(Scalar::is_float)
        }
        _ => false,
    }
}
