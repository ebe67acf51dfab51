//! What the instructions that compute an integer show about its value.
//!
//! Offsets rely on these facts and on nothing else. In particular an index is not taken to stay
//! inside its array: LLVM lets it leave, and `&array[length]` does.

use crate::ir::{BinaryOp, CastOp, Flags, Inst, Op, Value};
use crate::pass::Builder;

/// How many instructions deep a value is examined.
const MAX_DEPTH: u32 = 4;
/// A phi with more inputs is not examined.
const MAX_PHI_INPUTS: usize = 16;

/// The greatest common divisor. Every number divides 0.
pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The greatest power of two that divides `n`, up to 2³⁰.
pub(crate) fn alignment_of(n: u64) -> u64 {
    1 << n.trailing_zeros().min(30)
}

/// A bound such that `value`, read as signed, is sure to lie in `0..bound`.
pub(super) fn upper_bound(b: &Builder<'_, '_>, value: Value) -> Option<u64> {
    let (inst, op) = b.body.definition(value)?;
    let constant = |index| u64::try_from(b.module.as_i64(b.body.operand(inst, index))?).ok();
    match op {
        Op::Binary(BinaryOp::And) => Some(constant(1)? + 1),
        Op::Binary(BinaryOp::URem) => constant(1).filter(|&divisor| divisor > 0),
        Op::Select => Some(constant(1)?.max(constant(2)?) + 1),
        Op::Cast(CastOp::ZExt) => {
            let bits = b.module.types.int_bits(b.type_of(b.body.operand(inst, 0)))?;
            1_u64.checked_shl(bits)
        }
        _ => None,
    }
}

/// A number that is sure to divide `value`, read as unsigned.
pub(super) fn known_factor(b: &Builder<'_, '_>, value: Value) -> u64 {
    factor(b, value, 0, None)
}

/// `open_phi` is a phi whose own inputs are being examined.
fn factor(b: &Builder<'_, '_>, value: Value, depth: u32, open_phi: Option<Inst>) -> u64 {
    if let Some(constant) = b.module.as_u64(value) {
        return constant;
    }
    let Some((inst, op)) = b.body.definition(value) else { return 1 };
    if Some(inst) == open_phi {
        // By induction, the phi has any factor that the rest of its inputs turn out to have.
        return 0;
    }
    if depth == MAX_DEPTH {
        return 1;
    }

    let of_operand = |index| factor(b, b.body.operand(inst, index), depth + 1, open_phi);
    // Only a power of two survives wrapping.
    let unless_wrapped = |factor| {
        if b.body[inst].flags.contains(Flags::NUW) { factor } else { alignment_of(factor) }
    };
    match op {
        Op::Cast(CastOp::ZExt) => of_operand(0),
        Op::Cast(CastOp::SExt | CastOp::Trunc) => alignment_of(of_operand(0)),
        Op::Select => gcd(of_operand(1), of_operand(2)),
        Op::Binary(BinaryOp::And) => alignment_of(of_operand(0)).max(alignment_of(of_operand(1))),
        Op::Binary(BinaryOp::Or | BinaryOp::Xor) => alignment_of(of_operand(0) | of_operand(1)),
        Op::Binary(BinaryOp::Add | BinaryOp::Sub) => {
            unless_wrapped(gcd(of_operand(0), of_operand(1)))
        }
        Op::Binary(BinaryOp::Mul) => {
            unless_wrapped(of_operand(0).checked_mul(of_operand(1)).unwrap_or(1))
        }
        Op::Binary(BinaryOp::Shl) => match b.module.as_u64(b.body.operand(inst, 1)) {
            Some(shift @ ..32) => {
                unless_wrapped(of_operand(0).checked_mul(1 << shift).unwrap_or(1))
            }
            _ => 1,
        },
        Op::Phi if open_phi.is_none() && b.body.operands(inst).len() <= 2 * MAX_PHI_INPUTS => {
            let inputs = b.body.incoming(inst);
            inputs.map(|(input, _)| factor(b, input, depth + 1, Some(inst))).fold(0, gcd)
        }
        _ => 1,
    }
}
