//! Peephole rewrites.
//!
//! Afterwards there is no `fneg`, which DXIL's version of LLVM predates, and no pair of
//! integer casts where one would do.
//!
//! ```text
//! %negated = fneg float %x                %negated = fsub float -0.0, %x
//! %short = zext i8 %byte to i16     =>
//! %word = zext i16 %short to i32          %word = zext i8 %byte to i32
//! ```

use crate::ir::{BinaryOp, Body, CastOp, Cursor, Inst, Module, Op};
use crate::pass::Context;

pub(crate) fn run(module: &mut Module<'_>, body: &mut Body, cx: &Context<'_>) {
    let candidates: Vec<Inst> = body.insts().filter(|&inst| is_candidate(body[inst].op)).collect();
    if candidates.is_empty() {
        return;
    }

    for inst in candidates {
        let ty = body[inst].ty;
        let operand = body.operand(inst, 0);
        match body[inst].op {
            Op::FNeg => {
                let negative_zero = module.float(ty, -0.0);
                body[inst].op = Op::Binary(BinaryOp::FSub);
                body.set_operands(inst, &[negative_zero, operand]);
            }
            _ if module.type_of(body, operand) == ty => body.replace(inst, operand),
            _ => merge_casts(&mut Cursor::before(module, body, inst), inst, cx),
        }
    }
    // A chain of replacements would otherwise be walked again for each of its uses.
    body.resolve_operands();
}

fn is_candidate(op: Op) -> bool {
    use CastOp::{Bitcast, SExt, Trunc, ZExt};
    matches!(op, Op::FNeg | Op::Cast(Trunc | ZExt | SExt | Bitcast))
}

/// Replaces a cast of a cast by one cast, or by none. The inner one stays for its other uses.
///
/// A `trunc nuw` is not trusted: clang claims it for a `bool`, which a buffer holds as any number.
fn merge_casts(cursor: &mut Cursor<'_, '_>, outer: Inst, cx: &Context<'_>) {
    use CastOp::{SExt, Trunc, ZExt};
    let Op::Cast(second) = cursor.body[outer].op else { return };
    let operand = cursor.body.operand(outer, 0);
    let Some((inner, Op::Cast(first))) = cursor.body.definition(operand) else { return };
    let is_signed = match (first, second) {
        (ZExt, ZExt | SExt | Trunc) | (Trunc, Trunc) => false,
        (SExt, SExt | Trunc) => true,
        (Trunc, ZExt | SExt) if is_lossless_truncation(cursor, inner, cx) => false,
        _ => return,
    };
    let original = cursor.body.operand(inner, 0);
    let merged = cursor.resize(original, cursor.body[outer].ty, is_signed);
    cursor.body.replace(outer, merged);
}

/// Whether a `trunc` leaves room, and a sign bit, for the greatest result of the op before it.
fn is_lossless_truncation(cursor: &Cursor<'_, '_>, trunc: Inst, cx: &Context<'_>) -> bool {
    let Cursor { module, body, .. } = cursor;
    if let Some(width) = module.types.int_bits(module.types.scalar(body[trunc].ty))
        && let Some(call) = body.operand(trunc, 0).as_inst()
        && let Some(op) = cx.called_op(module, body, call)
        && let Some(max_result) = op.max_result
    {
        return u128::from(max_result) < 1 << (width - 1);
    }
    false
}
