//! Refuses calls of ops that the table allows in a compute shader and the validator does not,
//! and warns of those that may not mean what the input did.

use super::job::Job;
use crate::enums::BarrierMode;
use crate::ir::{Inst, Type};
use crate::{Diagnostic, OpCode};

pub(super) fn check(job: &mut Job<'_, '_>, insts: &[Inst]) {
    for &inst in insts {
        if let Some(problem) = problem(job, inst) {
            job.report(inst, Diagnostic::error(problem));
        } else if let Some(op) = job.op(inst).filter(|_| may_not_wrap(job, inst)) {
            let message =
                format!("`{}` on `i16` may be done in 32 bits, without wrapping", op.name);
            job.report(inst, job.about_min_precision(Diagnostic::warning(message)));
        }
    }
}

/// Lowering does all other `i16` arithmetic in 32 bits when the type is only a minimum.
fn may_not_wrap(job: &Job<'_, '_>, call: Inst) -> bool {
    job.is_min_precision(Type::I16)
        && job.handle_operand(call).is_none()
        && job.types_used(call).any(|ty| ty == Type::I16)
}

fn problem(job: &Job<'_, '_>, call: Inst) -> Option<&'static str> {
    match job.opcode(call)? {
        OpCode::LoadInput | OpCode::StoreOutput => {
            Some("a compute shader has no input or output signature")
        }
        OpCode::Barrier => {
            let mode = BarrierMode::from_number(job.number(job.body.operand(call, 1))?)?;
            if BarrierMode::SyncThreadGroup.contains(mode) {
                Some("a barrier must fence groupshared memory or UAVs")
            } else {
                let both = BarrierMode::UAVFenceGlobal | BarrierMode::UAVFenceThreadGroup;
                mode.contains(both)
                    .then_some("a barrier fences UAVs globally or in the group, not both")
            }
        }
        _ => None,
    }
}
