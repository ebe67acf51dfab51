//! Turns memory orderings into barriers.
//!
//! Direct3D's atomic operations order nothing but themselves. Afterwards no `fence` is left, and
//! no access has an ordering stronger than `monotonic`: what a release must follow and an acquire
//! must precede is kept in place by a barrier that waits for no other thread.
//!
//! ```text
//!                                                  call void @dx.op.barrier(i32 80, i32 10)
//! store atomic i32 1, ptr @ready release     =>    store atomic i32 1, ptr @ready monotonic
//! ```

use dxtab_table::{Diagnostic, Stage};

use super::access::{Kind, MemoryOp};
use super::address::{Addresses, Root};
use crate::OpCode;
use crate::enums::BarrierMode;
use crate::ir::{Access, Inst, Module, Op, Ordering};
use crate::pass::{Builder, Context, atomics, each_body};
use crate::resource::GROUPSHARED;

/// The stages that have thread groups, and so groupshared memory.
const GROUPED_STAGES: [Stage; 4] = [Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node];

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    each_body(module, cx, |b| {
        let ordered: Vec<Inst> =
            b.body.insts().filter(|&inst| is_ordered(b.body[inst].op)).collect();
        let mut addresses = Addresses::default();
        for inst in ordered {
            b.go_before(inst);
            if let Op::Fence(access) = b.body[inst].op {
                if !is_single_thread(b, access) {
                    barrier(b);
                }
                b.body.remove(inst);
            } else if let Some(op) = MemoryOp::of(b, inst) {
                lower_access(b, &mut addresses, &op);
            }
        }
    });
}

fn is_ordered(op: Op) -> bool {
    match op {
        Op::Load(access) | Op::Store(access) => access.ordering.is_some(),
        Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Fence(_) => true,
        _ => false,
    }
}

fn lower_access(b: &mut Builder<'_, '_>, addresses: &mut Addresses, op: &MemoryOp) {
    use Ordering::{AcqRel, Acquire, Release, SeqCst};
    let failure = match b.body[op.inst].op {
        Op::CmpXchg { failure, .. } => Some(failure),
        _ => None,
    };
    let ordering = op.access.ordering;
    let releases = op.kind != Kind::Load && matches!(ordering, Some(Release | AcqRel | SeqCst));
    // A `seq_cst` store must also come before a later `seq_cst` load.
    let acquires = matches!(ordering, Some(Acquire | AcqRel | SeqCst))
        || matches!(failure, Some(Acquire | SeqCst));

    let root = addresses.of(b, op.pointer(b)).root;
    let is_shared = b.module.types.address_space(b.type_of(root)) == Some(GROUPSHARED);
    let is_resource = matches!(Root::of(b, root), Root::Element(_));
    let is_private =
        !is_shared && matches!(Root::of(b, root), Root::Alloca(..) | Root::Variable(_));
    if is_private && op.kind != Kind::Atomic {
        set_ordering(b, op.inst, None);
        return;
    }

    set_ordering(b, op.inst, Some(Ordering::Monotonic));
    if (releases || acquires) && !is_single_thread(b, op.access) {
        // `seq_cst` is what C's read-modify-write builtins give by default, so it states no intent.
        let is_default = op.kind == Kind::Atomic && ordering == Some(SeqCst);
        if is_resource && op.access.scope == 0 && !is_default {
            warn_of_coherence(b);
        }
        if releases {
            barrier(b);
        }
        if acquires {
            b.go_to(b.body.after(op.inst));
            barrier(b);
        }
    }

    // A plain access of 64 bits may be made of two, and another thread could come between them.
    if is_shared && b.module.types.store_size(op.ty) == 8 {
        atomics::load_or_store_as_atomic(b, op.inst);
    }
}

fn set_ordering(b: &mut Builder<'_, '_>, inst: Inst, ordering: Option<Ordering>) {
    match &mut b.body[inst].op {
        Op::Load(access) | Op::Store(access) if ordering.is_none() => {
            *access = Access { align: access.align, ..Access::default() };
        }
        Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) => {
            access.ordering = ordering;
        }
        Op::CmpXchg { access, failure, .. } => {
            access.ordering = ordering;
            *failure = Ordering::Monotonic;
        }
        _ => {}
    }
}

/// Whether an ordering only concerns the thread itself, which sees its own accesses in order.
fn is_single_thread(b: &Builder<'_, '_>, access: Access) -> bool {
    let Some(index) = usize::from(access.scope).checked_sub(1) else { return false };
    b.module.sync_scopes[index].trim_matches('"') == "singlethread"
}

/// Orders the thread's accesses to all the memory that other threads can see.
fn barrier(b: &mut Builder<'_, '_>) {
    let mut mode = BarrierMode::UAVFenceGlobal;
    if b.cx.stages[b.body.function].iter().all(|stage| GROUPED_STAGES.contains(&stage)) {
        mode = mode | BarrierMode::TGSMFence;
    }
    let mode = b.i32(mode.number());
    b.op(OpCode::Barrier, &[], &[mode]);
}

fn warn_of_coherence(b: &mut Builder<'_, '_>) {
    let message = "this ordering holds between thread groups only for globally coherent resources";
    let help = "use `monotonic` if the atomic orders nothing else, or `syncscope(\"workgroup\")` \
                if one group is enough";
    b.cx.report.at_cursor(&b.cursor, Diagnostic::warning(message).help(help));
}
