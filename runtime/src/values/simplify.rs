//! Peepholes. After this there is no `fneg` or `freeze`, which DXIL's IR predates, and no pair
//! of integer casts whose first loses nothing.

use crate::OpCode;
use crate::ir::{BinaryOp, Body, CastOp, ConstData, Cursor, Inst, Module, Op, Value};
use crate::pass::Context;

/// The narrowest signed integer that holds the number of bits in any operand.
const COUNT_BITS: u32 = 8;

pub(crate) fn run(module: &mut Module<'_>, body: &mut Body, cx: &Context<'_>) {
    use CastOp::{Bitcast, SExt, Trunc, ZExt};
    let is_candidate =
        |op| matches!(op, Op::FNeg | Op::Freeze | Op::Cast(Trunc | ZExt | SExt | Bitcast));
    let candidates: Vec<_> = body.insts().filter(|&inst| is_candidate(body[inst].op)).collect();
    let has_candidates = !candidates.is_empty();
    for inst in candidates {
        let (data, operand) = (body[inst], body.operand(inst, 0));
        match data.op {
            Op::FNeg => {
                let negative_zero = module.float(data.ty, -0.0);
                body[inst].op = Op::Binary(BinaryOp::FSub);
                body.set_operands(inst, &[negative_zero, operand]);
            }
            Op::Freeze => body.replace(inst, frozen(module, operand)),
            _ if module.type_of(body, operand) == data.ty => body.replace(inst, operand),
            _ => {
                if let Some(value) = merge_casts(&mut Cursor::before(module, body, inst), inst, cx)
                {
                    body.replace(inst, value);
                }
            }
        }
    }
    // A chain of replacements would be walked again for each of its uses.
    if has_candidates {
        body.settle();
    }
}

/// A GPU gives each computed value one bit pattern, so only an undefined constant needs choosing.
fn frozen(module: &mut Module<'_>, value: Value) -> Value {
    let Some(constant) = value.as_const() else { return value };
    let ty = module.constants.ty(constant);
    match module.constants.data(constant).clone() {
        _ if module.is_undefined(value) => module.zero(ty),
        ConstData::Aggregate(lanes) => {
            let lanes: Vec<_> = lanes.iter().map(|&lane| frozen(module, lane)).collect();
            module.aggregate(ty, &lanes)
        }
        _ => value,
    }
}

/// One cast, or none, in place of a cast of a cast. The inner one stays for its other uses.
/// A `trunc nuw` is not trusted: clang claims it for a `bool`, which a buffer holds as any number.
fn merge_casts(cursor: &mut Cursor<'_, '_>, outer: Inst, cx: &Context<'_>) -> Option<Value> {
    use CastOp::{SExt, Trunc, ZExt};
    let (inner, Op::Cast(first)) = cursor.body.definition(cursor.body.operand(outer, 0))? else {
        return None;
    };
    let Op::Cast(second) = cursor.body[outer].op else { return None };
    let original = cursor.body.operand(inner, 0);
    let signed = match (first, second) {
        (ZExt, ZExt | SExt | Trunc) | (Trunc, Trunc) => false,
        (SExt, SExt | Trunc) => true,
        (Trunc, ZExt | SExt) if keeps_bit_count(cursor, inner, cx) => false,
        _ => return None,
    };
    Some(cursor.resize(original, cursor.body[outer].ty, signed))
}

/// Whether a truncation is of a bit count, and leaves room for it.
fn keeps_bit_count(cursor: &Cursor<'_, '_>, trunc: Inst, cx: &Context<'_>) -> bool {
    let Cursor { module, body, .. } = cursor;
    let width = module.types.int_bits(module.types.scalar(body[trunc].ty));
    let op = body.operand(trunc, 0).as_inst().and_then(|call| cx.called_op(module, body, call));
    width >= Some(COUNT_BITS) && op.is_some_and(|op| op.opcode == OpCode::Countbits as u32)
}
