//! Checks the use of groupshared memory, and brings its atomic operations into Direct3D's set.

use cranelift_entity::EntitySet;
use dxtab_table::model::OpFlag;

use super::context::FunctionContext;
use super::flow::ControlFlow;
use super::{keywords, structs};
use crate::ir::{Cursor, Global, Inst, Op, Type, Value};
use crate::pass::atomics;
use crate::resource::GROUPSHARED;
use crate::{Diagnostic, Stage, Version};

const MAX_BYTES: u64 = 32 * 1024;
const MAX_BYTES_IN_MESH: u64 = 28 * 1024;
const WIDE_ATOMICS: Version = Version::from_minor(6);

pub(super) fn legalize_atomics(fx: &mut FunctionContext<'_, '_>) {
    for inst in fx.body.find_all(Op::is_atomic_update) {
        let mut cursor = Cursor::before(fx.module, &mut fx.body, inst);
        let inst = atomics::canonicalize(&mut cursor, inst);
        if let Some(error) = atomic_error(fx, inst) {
            fx.report(inst, error);
            // Removing the operation keeps later steps from reporting it again.
            let placeholder = fx.module.zero(fx.body[inst].ty);
            fx.body.replace(inst, placeholder);
        }
    }
}

fn atomic_error(fx: &FunctionContext<'_, '_>, inst: Inst) -> Option<Diagnostic> {
    let ty = fx.type_of(fx.body.operand(inst, 1));
    if !is_groupshared(fx, fx.body.operand(inst, 0)) {
        let message = "an atomic operation needs groupshared memory or a writable resource";
        return Some(Diagnostic::error(message));
    }
    if let Op::AtomicRmw(op, _) = fx.body[inst].op
        && keywords::atomic(op).is_none()
    {
        let error = Diagnostic::error(format!("DXIL has no atomic `{}`", op.name()));
        return Some(error.help("use a loop around a compare-exchange"));
    }
    let message = match fx.module.types.bit_width(ty) {
        Some(32) => return None,
        Some(64) if fx.version >= WIDE_ATOMICS => return None,
        Some(64) => {
            format!("a 64-bit atomic operation needs shader model {}", WIDE_ATOMICS.shader_model())
        }
        _ => format!("DXIL has no atomic operations on `{}`", fx.module.types.spelling(ty)),
    };
    Some(Diagnostic::error(message))
}

fn is_groupshared(fx: &FunctionContext<'_, '_>, pointer: Value) -> bool {
    fx.module.types.address_space(fx.type_of(pointer)) == Some(GROUPSHARED)
}

/// Finds the plainest race: all threads store to one fixed place a value that is computed from a
/// thread's own number. The validator has a rule against it, but 1.7 lets it pass.
pub(super) fn warn_of_races(fx: &mut FunctionContext<'_, '_>, flow: &ControlFlow, insts: &[Inst]) {
    if fx.module.variables().all(|variable| fx.module[variable].address_space != GROUPSHARED) {
        return;
    }
    let mut varying = EntitySet::new();
    for &inst in insts {
        let varies = |value: Value| value.as_inst().is_some_and(|inst| varying.contains(inst));
        if let Op::Store(_) = fx.body[inst].op {
            if varies(fx.body.operand(inst, 0)) && is_store_by_all_to_one_place(fx, flow, inst) {
                let message =
                    "every thread writes a value of its own to one place in groupshared memory";
                let help = "let one thread write it, or give each its own element";
                fx.report(inst, Diagnostic::warning(message).help(help));
            }
        } else if fx.body.operands(inst).any(varies)
            || fx.body[inst].op.is_atomic_update()
            || fx.op(inst).is_some_and(|op| op.has(OpFlag::Varying))
        {
            varying.insert(inst);
        }
    }
}

fn is_store_by_all_to_one_place(
    fx: &FunctionContext<'_, '_>,
    flow: &ControlFlow,
    store: Inst,
) -> bool {
    let pointer = fx.body.operand(store, 1);
    let is_fixed = pointer.as_inst().is_none_or(|gep| fx.body.operands(gep).all(Value::is_const));
    let block = fx.body.block_of(store);
    let is_run_by_all = block.is_some_and(|block| flow.unconditional.contains(block));
    is_fixed && is_run_by_all && is_groupshared(fx, pointer)
}

/// The bytes that these groupshared variables take. It reports a total above the stage's limit.
pub(super) fn total_size(fx: &mut FunctionContext<'_, '_>, variables: &[Global]) -> u32 {
    let mut total: u64 = 0;
    let mut largest = None;
    let mut largest_size = 0;
    for &variable in variables {
        let size = size(fx, fx.module[variable].ty);
        total = total.saturating_add(size);
        if size > largest_size {
            largest = Some(variable);
            largest_size = size;
        }
    }
    let stage = fx.target().stage;
    let limit = match stage {
        Stage::Mesh => MAX_BYTES_IN_MESH,
        Stage::Compute | Stage::Amplification | Stage::Library => MAX_BYTES,
        _ => 0,
    };
    if total > limit
        && let Some(largest) = largest
    {
        let error = Diagnostic::error(format!(
            "the shader uses {total} bytes of groupshared memory, and the limit is {limit}"
        ));
        let name = fx.module[largest].name();
        let note = format!("the largest variable is `{name}`, with {largest_size}");
        fx.report_global(largest, error.note(note));
    }
    total.min(MAX_BYTES) as u32
}

/// The size of a scalar or an array of scalars in the output's layout.
fn size(fx: &FunctionContext<'_, '_>, ty: Type) -> u64 {
    let types = &fx.module.types;
    if structs::keeps_layout(fx, ty) {
        return structs::size(types, ty, fx.native_16_bit);
    }
    let bits = types.bit_width(types.member(ty, 0).unwrap_or(ty)).unwrap_or(0);
    let stored = if bits == 16 && fx.native_16_bit { bits } else { bits.max(32) };
    types.leaf_count(ty).saturating_mul(u64::from(stored / 8))
}
