//! Checks calls against their shader's attributes and against each other.
//!
//! The table says which ops are meant: by the flags `once`, `mandatory`, `allocates` and `emits`,
//! and by the roles `vertex` and `stream`.

use dxtab_table::model::{Op, OpFlag, Role};
use rustc_hash::FxHashSet;

use super::context::{Call, FunctionContext};
use super::flow::ControlFlow;
use super::structs;
use crate::Diagnostic;
use crate::entry::StageState;

/// The validator takes an amplification shader's payload to be at least as large as a pointer.
const MIN_DISPATCHED_BYTES: u64 = 4;

pub(super) fn check(fx: &mut FunctionContext<'_, '_>, flow: &ControlFlow, calls: &[Call<'_>]) {
    let is_entry_point = fx.is_entry_point();
    let mut called = FxHashSet::default();
    // The block of the call that sets a mesh's size, which must dominate those that emit the mesh.
    let mut allocation = None;
    for &call in calls {
        let block = fx.body.block_of(call.inst).expect("the call is in a block");
        let name = &call.op.name;
        let is_first = called.insert(call.op.opcode);
        if call.op.has(OpFlag::Allocates) && allocation.is_none() {
            allocation = Some(block);
        }
        let is_allocated = allocation.is_some_and(|it| flow.dominators.dominates(it, block));
        let is_on_every_path = flow.unconditional.contains(block);
        let message = if call.op.has(OpFlag::Once) && !is_first {
            Some(format!("`{name}` may be called in only one place"))
        } else if is_entry_point && call.op.has(OpFlag::Mandatory) && !is_on_every_path {
            Some(format!("`{name}` must be called on every path"))
        } else if is_entry_point && call.op.has(OpFlag::Emits) && !is_allocated {
            let first = ops_with(fx, OpFlag::Allocates).next().map_or("", |op| &op.name);
            Some(format!("`{first}` must come before `{name}` on every path"))
        } else {
            operand_error(fx, call)
        };
        if let Some(message) = message {
            fx.report(call.inst, Diagnostic::error(message));
        }
    }

    if is_entry_point {
        let stage = fx.target().stage;
        let missing = ops_with(fx, OpFlag::Mandatory).find(|op| !called.contains(&op.opcode));
        if let Some(op) = missing {
            let error = Diagnostic::error(format!("every {stage} shader must call `{}`", op.name));
            fx.report_global(fx.body.function, error);
        }
    }
}

/// The ops with a flag that the function's stage has.
fn ops_with<'c>(
    fx: &FunctionContext<'_, 'c>,
    flag: OpFlag,
) -> impl Iterator<Item = &'c Op> + use<'c> {
    let target = fx.target();
    let ops = fx.cx.table.ops.iter().filter(move |op| op.has(flag));
    ops.filter(move |op| op.stages.at(target.version).contains(target.stage))
}

fn operand_error(fx: &FunctionContext<'_, '_>, call: Call<'_>) -> Option<String> {
    let state = fx.entry_point.as_ref()?.state?;
    let constant = |role| fx.module.as_u64(fx.op_call(call.inst)?.operand(role)?);
    if let (Some(vertex), Some(count)) = (constant(Role::Vertex), state.input_vertices())
        && vertex >= count.into()
    {
        return Some(format!("the shader gets {count} vertices, so it has no vertex {vertex}"));
    }
    let declared = match state {
        StageState::Geometry(geometry) => {
            let stream = constant(Role::Stream)?;
            let is_listed = stream < u32::BITS.into() && geometry.stream_mask >> stream & 1 != 0;
            if is_listed {
                return None;
            }
            return Some(format!("stream {stream} is not in the shader's mask"));
        }
        StageState::Mesh(mesh) => mesh.payload_bytes,
        StageState::Amplification { payload_bytes } => payload_bytes,
        _ => return None,
    };
    let payload = structs::overload_struct(fx.module, fx.body[call.inst].op.callee()?)?;
    let mut size = structs::size(&fx.module.types, payload, fx.native_16_bit);
    if matches!(state, StageState::Amplification { .. }) {
        size = size.max(MIN_DISPATCHED_BYTES);
    }
    if call.op.has(OpFlag::Once) && size > declared.into() {
        return Some(format!(
            "the payload needs {size} bytes, but the entry point declares {declared}"
        ));
    }
    None
}
