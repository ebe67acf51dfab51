//! Passes a library's structs, such as matrices, through memory at calls and returns.
//!
//! A function may take and return a struct, but DXIL has no instruction that takes one apart or
//! puts one together. Afterwards such a value is only loaded, stored, passed and returned.
//!
//! ```llvm
//! %rows = extractvalue %Matrix %matrix, 0
//! %row = extractvalue [2 x <2 x float>] %rows, 1
//! ```
//!
//! becomes
//!
//! ```llvm
//! store %Matrix %matrix, ptr %slot
//! %address = getelementptr %Matrix, ptr %slot, i32 0, i32 0, i32 1
//! %row = load <2 x float>, ptr %address
//! ```

use rustc_hash::FxHashMap;

use super::context::FunctionContext;
use super::structs;
use crate::ir::{Access, Cursor, Flags, Inst, Op, Type, Value};

pub(super) fn pass_through_memory(fx: &mut FunctionContext<'_, '_>, insts: &[Inst]) {
    let mut slots = FxHashMap::default();
    for &inst in insts {
        let op = fx.body[inst].op;
        if op == Op::ExtractValue && !fx.module.types.is_aggregate(fx.body[inst].ty) {
            load_member(fx, inst, &mut slots);
        } else if op == Op::Ret || (op.callee().is_some() && fx.op(inst).is_none()) {
            for (position, operand) in fx.body.operand_list(inst).into_iter().enumerate() {
                if let Some((_, Op::InsertValue)) = fx.body.definition(operand) {
                    let whole = assemble(fx, inst, operand);
                    fx.body.set_operand(inst, position, whole);
                }
            }
        }
    }
}

fn new_slot(fx: &mut FunctionContext<'_, '_>, ty: Type) -> Value {
    let start = fx.body.start_of(fx.body.entry());
    Cursor::new(fx.module, &mut fx.body, start).alloca(ty, None)
}

/// `slots` has the memory that each struct has been stored in.
fn load_member(
    fx: &mut FunctionContext<'_, '_>,
    extract: Inst,
    slots: &mut FxHashMap<Value, Value>,
) {
    let mut whole = Value::from(extract);
    // The indices are collected from the innermost outwards, and reversed below.
    let mut path = Vec::new();
    while let Some((inner, Op::ExtractValue)) = fx.body.definition(whole) {
        let indices = &fx.body.operand_list(inner)[1..];
        path.extend(indices.iter().rev());
        whole = fx.body.operand(inner, 0);
    }
    let ty = fx.type_of(whole);
    let is_from_op = whole.as_inst().is_some_and(|inst| fx.op(inst).is_some());
    if is_from_op || whole.is_const() || !structs::keeps_layout(fx, ty) {
        return;
    }
    let slot = *slots.entry(whole).or_insert_with(|| {
        let slot = new_slot(fx, ty);
        // A parameter has no defining instruction, so it is stored right after the slot is made.
        let definition = whole.as_inst().or(slot.as_inst()).unwrap_or(extract);
        let position = fx.body.after(definition);
        Cursor::new(fx.module, &mut fx.body, position).store(whole, slot, Access::default());
        slot
    });

    let member_type = fx.body[extract].ty;
    let mut cursor = Cursor::before(fx.module, &mut fx.body, extract);
    path.push(cursor.i32(0));
    path.reverse();
    let address = cursor.gep(ty, slot, &path, Flags::INBOUNDS);
    let member = cursor.load(member_type, address, Access::default());
    fx.body.replace(extract, member);
}

/// What a chain of `insertvalue` makes, as a value that is loaded just before `user`.
fn assemble(fx: &mut FunctionContext<'_, '_>, user: Inst, whole: Value) -> Value {
    let ty = fx.type_of(whole);
    let slot = new_slot(fx, ty);
    let mut cursor = Cursor::before(fx.module, &mut fx.body, user);
    let mut pending = vec![(whole, slot)];
    while let Some((value, address)) = pending.pop() {
        if let Some((insert, Op::InsertValue)) = cursor.body.definition(value) {
            let operands = cursor.body.operand_list(insert);
            let path = [&[cursor.i32(0)], &operands[2..]].concat();
            let member_address = cursor.gep(cursor.type_of(value), address, &path, Flags::INBOUNDS);
            // What is inserted into is stored first, and the member over it.
            pending.extend([(operands[1], member_address), (operands[0], address)]);
        } else if !cursor.module.is_undefined(value) {
            cursor.store(value, address, Access::default());
        }
    }
    cursor.load(ty, slot, Access::default())
}
