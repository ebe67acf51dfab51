//! Refuses calls of ops that the table allows in a compute shader and the validator does not.

use super::job::Job;
use crate::ir::Inst;
use crate::{BarrierMode, Diagnostic, OpCode};

pub(super) fn check(job: &mut Job<'_, '_>, insts: &[Inst]) {
    for &inst in insts {
        if let Some(problem) = problem(job, inst) {
            job.report(inst, Diagnostic::error(problem));
        }
    }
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
