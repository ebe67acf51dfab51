//! Checks the use of groupshared memory, and brings its atomic operations into Direct3D's set.

use cranelift_entity::EntitySet;

use super::flow::Flow;
use super::job::Job;
use super::words;
use crate::ir::{AtomicOp, BinaryOp, CastOp, Cursor, Global, Inst, Op, Type, Value};
use crate::resource::GROUPSHARED;
use crate::{Diagnostic, OpCode, Version};

const MOST_BYTES: u64 = 32 * 1024;
const WIDE_ATOMICS: Version = Version::from_minor(6);

pub(super) fn legalize_atomics(job: &mut Job<'_, '_>, insts: &[Inst]) {
    for &inst in insts {
        if let Op::AtomicRmw(..) | Op::CmpXchg { .. } = job.body[inst].op {
            rewrite_atomic(job, inst);
            if let Some(problem) = atomic_problem(job, inst) {
                job.report(inst, problem);
                let stand_in = job.module.zero(job.body[inst].ty);
                job.body.replace(inst, stand_in);
            }
        }
    }
}

/// A subtraction becomes an addition, and an exchange of floats one of their bits.
fn rewrite_atomic(job: &mut Job<'_, '_>, inst: Inst) {
    let mut cursor = Cursor::before(job.module, &mut job.body, inst);
    let (pointer, value) = (cursor.body.operand(inst, 0), cursor.body.operand(inst, 1));
    let data = cursor.body[inst];
    match (data.op, cursor.module.types.float_kind(data.ty)) {
        (Op::AtomicRmw(AtomicOp::Sub, access), _) => {
            let zero = cursor.module.zero(data.ty);
            let negated = cursor.binary(BinaryOp::Sub, zero, value);
            cursor.body.set_operand(inst, 1, negated);
            cursor.body[inst].op = Op::AtomicRmw(AtomicOp::Add, access);
        }
        (Op::AtomicRmw(AtomicOp::Xchg, _), Some(kind)) => {
            let int = cursor.module.types.int(kind.bits());
            let bits = cursor.cast(CastOp::Bitcast, value, int);
            let old = cursor.insert(data.op, int, data.flags, &[pointer, bits]);
            let old = cursor.cast(CastOp::Bitcast, old.into(), data.ty);
            cursor.body.replace(inst, old);
        }
        _ => {}
    }
}

fn atomic_problem(job: &Job<'_, '_>, inst: Inst) -> Option<Diagnostic> {
    let ty = job.type_of(job.body.operand(inst, 1));
    let message = match (job.body[inst].op, job.module.types.bit_width(ty)) {
        _ if !is_groupshared(job, job.body.operand(inst, 0)) => {
            "an atomic operation needs groupshared memory or a writable resource".into()
        }
        (Op::AtomicRmw(op, _), _) if words::atomic(op).is_none() => {
            let error = Diagnostic::error(format!("DXIL has no atomic `{}`", op.keyword()));
            return Some(error.help("use a loop around a compare-exchange"));
        }
        (_, Some(32)) => return None,
        (_, Some(64)) if job.version >= WIDE_ATOMICS => return None,
        (_, Some(64)) => {
            format!("a 64-bit atomic operation needs shader model {}", WIDE_ATOMICS.shader_model())
        }
        _ => format!("DXIL has no atomic operations on `{}`", job.module.types.spelling(ty)),
    };
    Some(Diagnostic::error(message))
}

fn is_groupshared(job: &Job<'_, '_>, pointer: Value) -> bool {
    job.module.types.address_space(job.type_of(pointer)) == Some(GROUPSHARED)
}

/// Finds the plainest race: all threads store to one fixed place a value that is computed from a
/// thread's own number. The validator has a rule against it, but 1.7 lets it pass.
pub(super) fn warn_of_races(job: &mut Job<'_, '_>, flow: &Flow, insts: &[Inst]) {
    use OpCode::{FlattenedThreadIdInGroup, ThreadId, ThreadIdInGroup};
    let mut varying = EntitySet::new();
    for &inst in insts {
        let varies = |value: Value| value.as_inst().is_some_and(|inst| varying.contains(inst));
        if let Op::Store(_) = job.body[inst].op {
            let (value, pointer) = (job.body.operand(inst, 0), job.body.operand(inst, 1));
            let is_fixed =
                pointer.as_inst().is_none_or(|gep| job.body.operands(gep).all(Value::is_const));
            let in_all = job.body.block_of(inst).is_some_and(|at| flow.unconditional.contains(at));
            if varies(value) && is_fixed && in_all && is_groupshared(job, pointer) {
                let warning = Diagnostic::warning(
                    "every thread writes a value of its own to one place in groupshared memory",
                );
                job.report(
                    inst,
                    warning.help("let one thread write it, or give each its own element"),
                );
            }
        } else if job.body.operands(inst).any(varies)
            || matches!(job.body[inst].op, Op::AtomicRmw(..) | Op::CmpXchg { .. })
            || matches!(
                job.opcode(inst),
                Some(ThreadId | ThreadIdInGroup | FlattenedThreadIdInGroup)
            )
        {
            varying.insert(inst);
        }
    }
}

/// The bytes that these groupshared variables take. Too many are refused.
pub(super) fn total_size(job: &mut Job<'_, '_>, variables: &[Global]) -> u32 {
    let mut sizes: Vec<_> =
        variables.iter().map(|&it| (size(job, job.module[it].ty), it)).collect();
    sizes.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
    let total = sizes.iter().fold(0, |total: u64, entry| total.saturating_add(entry.0));
    if total > MOST_BYTES {
        let (size, largest) = sizes[0];
        let error = Diagnostic::error(format!(
            "the shader uses {total} bytes of groupshared memory, and the limit is {MOST_BYTES}"
        ));
        let note = format!("the largest variable is `{}`, with {size}", job.module[largest].name());
        job.report_global(largest, error.note(note));
    }
    total.min(MOST_BYTES) as u32
}

/// The size of a scalar or an array of scalars in the output's layout.
fn size(job: &Job<'_, '_>, ty: Type) -> u64 {
    let types = &job.module.types;
    let bits = types.bit_width(types.member(ty, 0).unwrap_or(ty)).unwrap_or(0);
    let stored = if bits == 16 && job.native_16_bit { bits } else { bits.max(32) };
    types.leaf_count(ty).saturating_mul(u64::from(stored / 8))
}
