//! Replaces each binding call with the ops that make a handle in this shader model. Where the
//! input has such ops already, it gives them their resource's final id and properties.

use dxtab_table::model::{Native, Role};
use rustc_hash::FxHashMap;

use super::catalog::{Catalog, Entry, EntryId, HandleCalls};
use super::creation::{self, Creation, OpCall};
use crate::OpCode;
use crate::enums::ResourceClass;
use crate::ir::{BinaryOp, Inst, Position, Type, Value};
use crate::pass::{Arguments, Builder};
use crate::resource::{Properties, Range};
use crate::resources::binding::Binding;

const RANGE_TYPE: &str = "dx.types.ResBind";
const PROPERTIES_TYPE: &str = "dx.types.ResourceProperties";

pub(super) fn run(b: &mut Builder<'_, '_>, calls: &HandleCalls, catalog: &Catalog) {
    let calls_in_order: Vec<(Inst, EntryId)> =
        b.body.calls().filter_map(|(call, _)| Some((call, *calls.get(&call)?))).collect();
    let mut by_constant_index = FxHashMap::default();
    let mut handles = FxHashMap::default();
    let mut casts = Vec::new();
    for (call, id) in calls_in_order {
        let entry = &catalog[id];
        if let Some((binding, index)) = Binding::of(b, call.into()) {
            b.go_before(call);
            let is_non_uniform = binding.is_non_uniform;
            let handle = if index.is_const() && entry.range.is_some() {
                // Such a handle is made once, where it dominates every use.
                *by_constant_index.entry((id, index, is_non_uniform)).or_insert_with(|| {
                    stay_in_entry_block(b, call);
                    make_handle(b, entry, index, is_non_uniform)
                })
            } else {
                make_handle(b, entry, index, is_non_uniform)
            };
            handles.insert(Value::from(call), handle);
        } else if b.native(call) == Some(Native::CastHandle) {
            casts.push(call);
        } else {
            update_op(b, call, entry);
        }
    }
    for cast in casts {
        let handle = handles[&b.body.operand(cast, 0)];
        b.body.replace(cast, handle);
    }
    for call in handles.into_keys().filter_map(Value::as_inst) {
        remove_binding_call(b, call);
    }
}

/// Its mark of a non-uniform index goes too, since nothing but binding calls uses one.
fn remove_binding_call(b: &mut Builder<'_, '_>, call: Inst) {
    for operand in b.body.operand_list(call).into_iter().filter_map(Value::as_inst) {
        if b.native(operand) == Some(Native::NonUniformIndex) {
            b.body.remove(operand);
        }
    }
    b.body.remove(call);
}

/// Moves the cursor to the end of the entry block, unless `call` is in that block.
fn stay_in_entry_block(b: &mut Builder<'_, '_>, call: Inst) {
    let entry_block = b.body.entry();
    if b.body.block_of(call) != Some(entry_block)
        && let Some(terminator) = b.body.terminator(entry_block)
    {
        b.go_to(Position::Before(terminator));
    }
}

fn make_handle(b: &mut Builder<'_, '_>, entry: &Entry, index: Value, non_uniform: bool) -> Value {
    let Some(range) = entry.range else {
        let arguments = Arguments::default().with(Role::NonUniform, b.module.bool(non_uniform));
        let is_sampler = b.module.bool(entry.properties.class == ResourceClass::Sampler);
        let arguments = arguments.with(Role::Index, index).with(Role::SamplerHeap, is_sampler);
        let handle = b.op_by_roles(OpCode::CreateHandleFromHeap, &[], &arguments);
        return annotate(b, handle, entry.properties);
    };
    let register = b.binary_imm(BinaryOp::Add, index, range.first);
    let handle = unannotated_handle(b, range, entry.id, register, non_uniform);
    if b.has_op(OpCode::CreateHandleFromBinding, &[]) {
        return annotate(b, handle, entry.properties);
    }
    handle
}

/// The handle of one register of a resource. From shader model 6.6 it must still be annotated.
pub(super) fn unannotated_handle(
    b: &mut Builder<'_, '_>,
    range: Range,
    id: u32,
    register: Value,
    non_uniform: bool,
) -> Value {
    let arguments = Arguments::default()
        .with(Role::NonUniform, b.module.bool(non_uniform))
        .with(Role::Index, register);
    if b.has_op(OpCode::CreateHandleFromBinding, &[]) {
        let arguments =
            arguments.with(Role::Range, struct_constant(b, RANGE_TYPE, &range.fields()));
        b.op_by_roles(OpCode::CreateHandleFromBinding, &[], &arguments)
    } else {
        let arguments = arguments
            .with(Role::Class, b.module.int(Type::I8, range.class as u32))
            .with(Role::RangeId, b.i32(id));
        b.op_by_roles(OpCode::CreateHandle, &[], &arguments)
    }
}

fn annotate(b: &mut Builder<'_, '_>, handle: Value, properties: Properties) -> Value {
    // The op that should have made it has been refused.
    if handle.is_const() {
        return handle;
    }
    let words = struct_constant(b, PROPERTIES_TYPE, &properties.words());
    b.op_by_roles(OpCode::AnnotateHandle, &[], &Arguments::on(handle).with(Role::Properties, words))
}

/// A constant of one of the table's structs. If the table's struct has other fields, this is a
/// number, which the op then refuses.
fn struct_constant(b: &mut Builder<'_, '_>, name: &'static str, numbers: &[u32]) -> Value {
    let Some(ty) = b.cx.struct_type(b.cursor.module, name) else {
        return b.i32(0);
    };
    let field_types: Vec<Type> = b.module.types[ty].parts().collect();
    let is_integer = |&field: &Type| b.module.types.int_bits(field).is_some();
    if field_types.len() != numbers.len() || !field_types.iter().all(is_integer) {
        return b.i32(0);
    }
    let fields = field_types.into_iter().zip(numbers);
    let fields: Vec<Value> = fields.map(|(field, &number)| b.module.int(field, number)).collect();
    b.module.aggregate(ty, &fields)
}

/// Gives one of the input's ops its resource's final id, or its final properties.
fn update_op(b: &mut Builder<'_, '_>, inst: Inst, entry: &Entry) {
    let (role, value) = match creation::read(b.module, b.body, b.cx, inst) {
        Some(Ok(Creation::ById { .. })) => (Role::RangeId, b.i32(entry.id)),
        Some(Ok(Creation::ByRange { properties, .. } | Creation::FromHeap { properties })) => {
            let properties = Properties { has_counter: entry.properties.has_counter, ..properties };
            let words = struct_constant(b, PROPERTIES_TYPE, &properties.words());
            (Role::Properties, words)
        }
        _ => return,
    };
    let position = OpCall::of(b.module, b.body, b.cx, inst).and_then(|call| call.position(role));
    if let Some(position) = position
        && b.type_of(b.body.operand(inst, position)) == b.type_of(value)
    {
        b.body.set_operand(inst, position, value);
    }
}
