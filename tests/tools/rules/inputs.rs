//! The operands that a call runs on: all of them if they are scalars of 16 bits or fewer together,
//! and otherwise edge values and seeded random ones.

use dxtab_table::model::Scalar;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::rule_calls::{RuleCall, leaves};

const RANDOM_ROWS: usize = 1500;

/// Rows of bits, with a column for each scalar of the operands.
pub fn for_call(call: &RuleCall<'_>) -> Vec<Vec<u64>> {
    let types: Vec<_> = call.variables().flat_map(leaves).collect();
    let mut rng = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let bits: u32 = types.iter().map(|ty| u32::from(ty.bits())).sum();
    let edges: Vec<_> = types.iter().map(|&ty| edges(ty)).collect();
    let mut rows: Vec<Vec<u64>> = Vec::new();
    if bits <= 16 && call.variables().all(|ty| ty.lanes().is_none()) {
        let row =
            |mut all: u64| types.iter().map(|ty| (all & ty.mask(), all >>= ty.bits()).0).collect();
        rows.extend((0..1 << bits).map(row));
    } else {
        if let [first, second] = &edges[..] {
            rows.extend(first.iter().flat_map(|&a| second.iter().map(move |&b| vec![a, b])));
        }
        rows.extend((0..RANDOM_ROWS).map(|_| {
            types.iter().zip(&edges).map(|(&ty, edges)| random(&mut rng, ty, edges)).collect()
        }));
    }
    // What a signalling NaN does to a float result is up to the machine.
    if leaves(&call.result).iter().any(|ty| ty.is_float()) {
        for (bits, &ty) in rows.iter_mut().flat_map(|row| row.iter_mut().zip(&types)) {
            if ty.is_float() && float_value(ty, *bits).is_nan() {
                *bits |= 1 << (mantissa(ty) - 1);
            }
        }
    }
    rows
}

fn random(rng: &mut TestRng, ty: Scalar, edges: &[u64]) -> u64 {
    let (kind, bits) = (rng.next_u32() % 5, rng.next_u64());
    let moderate = (bits >> 40) as f64 / f64::from(1 << 19) - 16.0;
    ty.mask()
        & match (kind, ty.is_float()) {
            (0, _) => edges[bits as usize % edges.len()],
            (1, _) => bits,
            (2, true) => float_bits(ty, moderate),
            (_, true) => float_bits(ty, (moderate * 8.0).round() / 4.0),
            (2, false) => (bits.cast_signed() >> (rng.next_u32() % 64)).cast_unsigned(),
            (3, false) => bits % u64::from(ty.bits()),
            (_, false) => (bits % 600).wrapping_sub(300),
        }
}

fn edges(ty: Scalar) -> Vec<u64> {
    let (top, width) = (1u64 << (ty.bits() - 1), u64::from(ty.bits()));
    if !ty.is_float() {
        let root = 1u64 << (width / 2);
        let values =
            [0, 1, 2, 3, width - 1, width, width + 1, root - 1, root, root / 2, top - 1, top];
        return values
            .into_iter()
            .flat_map(|x| [x, x.wrapping_neg()])
            .map(|x| x & ty.mask())
            .collect();
    }
    let (normal, infinity) = (1 << mantissa(ty), infinity(ty));
    let whole = f64::from(mantissa(ty)).exp2();
    let plain = [
        0.5,
        1.0,
        1.5,
        2.5,
        127.5,
        256.0,
        whole / 2.0,
        whole,
        31f64.exp2(),
        63f64.exp2(),
        64f64.exp2(),
    ];
    let plain =
        plain.into_iter().map(|x| float_bits(ty, x)).flat_map(|bits| [bits - 1, bits, bits + 1]);
    let special = [0, 1, normal - 1, normal, infinity - 1, infinity, infinity + 1, top - 1];
    plain.chain(special).flat_map(|bits| [bits, bits | top]).collect()
}

fn mantissa(ty: Scalar) -> u32 {
    match ty {
        Scalar::F16 => half::f16::MANTISSA_DIGITS - 1,
        Scalar::F32 => f32::MANTISSA_DIGITS - 1,
        _ => f64::MANTISSA_DIGITS - 1,
    }
}

pub fn infinity(ty: Scalar) -> u64 {
    float_bits(ty, f64::INFINITY)
}

fn float_bits(ty: Scalar, value: f64) -> u64 {
    match ty {
        Scalar::F16 => half::f16::from_f64(value).to_bits().into(),
        Scalar::F32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

pub fn float_value(ty: Scalar, bits: u64) -> f64 {
    match ty {
        Scalar::F16 => half::f16::from_bits(bits as u16).into(),
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}
