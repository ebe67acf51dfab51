//! Removes instructions that have no effect and whose results nothing needs, cycles of phis
//! among them. A debug record does not keep a value alive.

use cranelift_entity::EntityRef;
use dxtab_table::model::{Native, NativeFacts};

use super::{Callee, Context};
use crate::ir::{Body, Flags, Inst, Module, Op};

pub(crate) fn run(module: &Module<'_>, body: &mut Body, cx: &Context<'_>) {
    let mut needed = vec![false; body.inst_capacity()];
    let mut work: Vec<Inst> = Vec::new();
    // Most operands are older than their users, so one sweep from the newest instruction marks them
    // before it comes to them. Only the others, such as a phi's, need the worklist.
    for (current, _) in body.unordered().rev() {
        if needed[current.index()] || has_effect(module, body, current, cx) {
            needed[current.index()] = true;
            work.push(current);
        }
        while let Some(inst) = work.pop() {
            for used in body.operands(inst).filter_map(|operand| operand.as_inst()) {
                if used > current && !needed[used.index()] {
                    work.push(used);
                }
                needed[used.index()] = true;
            }
        }
    }
    body.retain(|inst, data| needed[inst.index()] || data.op.is_debug());
}

fn has_effect(module: &Module<'_>, body: &Body, inst: Inst, cx: &Context<'_>) -> bool {
    match body[inst].op {
        Op::Load(access) => access.ordering.is_some() || body[inst].flags.contains(Flags::VOLATILE),
        Op::Call { callee, .. } => match cx.callee(callee) {
            Callee::Op => cx.called_op(module, body, inst).is_none_or(|op| op.has_effect()),
            Callee::Native(native) => !is_pure(native),
            // A rule's call stays until it is expanded, so that its errors are found.
            _ => true,
        },
        Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Fence(_) | Op::VaArg => true,
        op => op.is_terminator() || matches!(op, Op::CallIndirect { .. }),
    }
}

/// What a native lowering does is a fact of this crate, so a user's table has no say in it.
fn is_pure(native: Native) -> bool {
    crate::TABLE.native(native).is_some_and(NativeFacts::is_pure)
}
