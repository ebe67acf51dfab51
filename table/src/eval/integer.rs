//! The operators on integers of 1 to 128 bits. Operands and results are zero-extended.

use crate::model::{BinaryOp, IntPredicate, Primitive};

/// The low `width` bits.
pub fn truncate(bits: u128, width: u32) -> u128 {
    bits & (u128::MAX >> (128 - width))
}

/// The low `width` bits, read as signed.
pub fn sign_extend(bits: u128, width: u32) -> i128 {
    let unused = 128 - width;
    (bits << unused).cast_signed() >> unused
}

/// `None` if LLVM defines no result, or if `op` is for floats.
pub fn binary(op: BinaryOp, a: u128, b: u128, width: u32) -> Option<u128> {
    let result = match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if b >= u128::from(width) => return None,
        BinaryOp::Shl => a << b,
        BinaryOp::LShr => a >> b,
        BinaryOp::AShr => (sign_extend(a, width) >> b).cast_unsigned(),
        BinaryOp::UDiv => a.checked_div(b)?,
        BinaryOp::URem => a.checked_rem(b)?,
        // The least integer has no negation.
        BinaryOp::SDiv | BinaryOp::SRem if a == 1 << (width - 1) && sign_extend(b, width) == -1 => {
            return None;
        }
        BinaryOp::SDiv => sign_extend(a, width).checked_div(sign_extend(b, width))?.cast_unsigned(),
        BinaryOp::SRem => sign_extend(a, width).checked_rem(sign_extend(b, width))?.cast_unsigned(),
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => {
            return None;
        }
    };
    Some(truncate(result, width))
}

pub fn compare(predicate: IntPredicate, a: u128, b: u128, width: u32) -> bool {
    match predicate {
        IntPredicate::Eq => a == b,
        IntPredicate::Ne => a != b,
        IntPredicate::Ugt => a > b,
        IntPredicate::Uge => a >= b,
        IntPredicate::Ult => a < b,
        IntPredicate::Ule => a <= b,
        IntPredicate::Sgt => sign_extend(a, width) > sign_extend(b, width),
        IntPredicate::Sge => sign_extend(a, width) >= sign_extend(b, width),
        IntPredicate::Slt => sign_extend(a, width) < sign_extend(b, width),
        IntPredicate::Sle => sign_extend(a, width) <= sign_extend(b, width),
    }
}

/// For widths up to 64. `None` if the primitive is not for integers.
pub(super) fn primitive(primitive: Primitive, a: u128, b: u128, width: u32) -> Option<u128> {
    let unused = 128 - width;
    let result = match primitive {
        Primitive::CountOnes => a.count_ones().into(),
        Primitive::LeadingZeros => (a.leading_zeros() - unused).into(),
        Primitive::TrailingZeros => a.trailing_zeros().min(width).into(),
        Primitive::ReverseBits => a.reverse_bits() >> unused,
        Primitive::UMulHigh => (a * b) >> width,
        Primitive::SMulHigh => {
            ((sign_extend(a, width) * sign_extend(b, width)) >> width).cast_unsigned()
        }
        _ => return None,
    };
    Some(truncate(result, width))
}
