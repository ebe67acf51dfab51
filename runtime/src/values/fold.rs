//! Replaces a call of an op on constants by its result, which the op's `means` gives. What uses
//! the result is folded in turn.
//!
//! ```text
//! %count = call i32 @dx.op.unaryBits.i32(i32 31, i32 7)
//! %twice = shl i32 %count, 1                               =>     ret i32 6
//! ret i32 %twice
//! ```
//!
//! A call stays if DXIL leaves its result open: if it depends on whether denormals are flushed,
//! say, or on whether a product is rounded. A transcendental function gives its nearest value.
//!
//! The validator refuses some ops on a constant infinity, so those must not stay. A derivative
//! has no meaning, but of a constant it is `x - x`, which is NaN for an infinity.

use dxtab_table::eval::{Denormals, Program};
use dxtab_table::expand::Arg;
use dxtab_table::model::{OpFlag, OpId};
use rustc_hash::FxHashMap;

use crate::ir::{BinaryOp, Body, Cursor, Global, Inst, Module, Op, Type, Value};
use crate::pass::Context;
use crate::pass::table_types::table_type;

/// The programs of each op and overload, for both treatments of denormals.
#[derive(Default)]
pub(crate) struct Cache(FxHashMap<(Global, OpId), Option<[Program; 2]>>);

pub(crate) fn run(module: &mut Module<'_>, body: &mut Body, cx: &Context<'_>, cache: &mut Cache) {
    // Most functions have nothing to fold, and are spared the ordered walk.
    if !body.unordered().any(|(inst, _)| op_on_constants(module, body, cx, inst).is_some()) {
        return;
    }
    for inst in body.dominance_order() {
        let data = body[inst];
        let operands = body.operand_list(inst);
        let op = op_on_constants(module, body, cx, inst);
        let mut cursor = Cursor::before(module, body, inst);
        let result = match op {
            Some(op) if cx.table[op].has(OpFlag::Derivative) => derivative(&mut cursor, inst),
            Some(op) => evaluate(&mut cursor, cx, cache, op, inst),
            None => cursor.fold(data.op, data.ty, &operands),
        };
        if let Some(result) = result {
            body.replace(inst, result);
        }
    }
    body.resolve_operands();
}

/// The op that `inst` calls, if all operands are constants and the op is one that may fold.
fn op_on_constants(module: &Module<'_>, body: &Body, cx: &Context<'_>, inst: Inst) -> Option<OpId> {
    if body[inst].op.callee().is_none() || !body.operands(inst).all(Value::is_const) {
        return None;
    }
    let op = cx.called_op(module, body, inst)?;
    let id = cx.table.op_id(op.opcode)?;
    if op.has(OpFlag::Derivative) || cx.table.meanings.of_op(id).is_some() {
        Some(id)
    } else {
        None
    }
}

fn derivative(cursor: &mut Cursor<'_, '_>, call: Inst) -> Option<Value> {
    let ty = cursor.body[call].ty;
    let [_, value] = cursor.body.operand_list(call)[..] else { return None };
    let types = &cursor.module.types;
    if cursor.type_of(value) != ty || types.float_kind(types.scalar(ty)).is_none() {
        return None;
    }
    cursor.fold(Op::Binary(BinaryOp::FSub), ty, &[value, value])
}

fn evaluate(
    cursor: &mut Cursor<'_, '_>,
    cx: &Context<'_>,
    cache: &mut Cache,
    op: OpId,
    call: Inst,
) -> Option<Value> {
    let data = cursor.body[call];
    let operands = cursor.module.call_args(cursor.body, call);
    // The first operand is the opcode.
    let operands = &operands[1..];
    let programs = cache.0.entry((data.op.callee()?, op)).or_insert_with(|| {
        let types = &cursor.module.types;
        let arg = |&operand| Arg { ty: table_type(types, cursor.type_of(operand)), constant: None };
        let args: Vec<_> = operands.iter().map(arg).collect();
        let result = table_type(types, data.ty);
        let program = |denormals| Program::of_op(cx.table, op, &args, &result, denormals).ok();
        Some([program(Denormals::Preserve)?, program(Denormals::Flush)?])
    });
    let [preserving, flushing] = programs.as_ref()?;
    let mut inputs = Vec::new();
    for &operand in operands {
        push_scalars(cursor.module, operand, &mut inputs)?;
    }
    let results = preserving.certain_results(&inputs)?;
    if flushing.certain_results(&inputs)? != results {
        return None;
    }
    constant(cursor.module, data.ty, &mut results.into_iter())
}

/// Appends the bits of a constant number, or of each lane. `None` if one is undefined.
fn push_scalars(module: &mut Module<'_>, value: Value, scalars: &mut Vec<u64>) -> Option<()> {
    let ty = module.constants.ty(value.as_const()?);
    let Some(count) = module.types.vector_len(ty) else {
        scalars.push(module.as_bits(value)? as u64);
        return Some(());
    };
    for index in 0..count {
        let lane = module.const_member(value, index.into())?;
        scalars.push(module.as_bits(lane)? as u64);
    }
    Some(())
}

/// The constant of type `ty` that is made of the next scalars.
fn constant(
    module: &mut Module<'_>,
    ty: Type,
    scalars: &mut impl Iterator<Item = u64>,
) -> Option<Value> {
    let Some(count) = module.types.member_count(ty) else {
        return Some(module.const_bits(ty, scalars.next()?.into()));
    };
    let mut members = Vec::new();
    for index in 0..count {
        members.push(constant(module, module.types.member(ty, index)?, scalars)?);
    }
    Some(module.aggregate(ty, &members))
}
