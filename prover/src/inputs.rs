//! The inputs that programs are tested on. They are the same on every run and machine.

use dxtab_table::eval::{Operator, Program, float};
use dxtab_table::model::Scalar;
use fastrand::Rng;

/// The number of bits in one input.
pub fn total_bits(types: &[Scalar]) -> usize {
    types.iter().map(|ty| usize::from(ty.bits())).sum()
}

/// Every input. The types must have fewer than 64 bits together.
pub fn every(types: &[Scalar]) -> impl Iterator<Item = Vec<u64>> {
    (0..1u64 << total_bits(types)).map(move |mut all| {
        let mut inputs = Vec::with_capacity(types.len());
        for ty in types {
            inputs.push(all & ty.mask());
            all >>= ty.bits();
        }
        inputs
    })
}

/// Every input if there are at most `count`. Otherwise edge values, which include those beside
/// the constants of `programs`, and then `count` seeded ones. The plainest come first, since they
/// make the best messages.
pub fn sample<'p>(
    types: &[Scalar],
    programs: impl IntoIterator<Item = &'p Program>,
    count: usize,
) -> Vec<Vec<u64>> {
    if total_bits(types) <= count.ilog2() as usize {
        return every(types).collect();
    }
    let mut constants = Vec::new();
    for instruction in programs.into_iter().flat_map(|program| &program.instructions) {
        if let Operator::Constant(bits) = instruction.operator {
            constants.push((instruction.ty, bits));
        }
    }
    let edges: Vec<_> = types.iter().map(|&ty| edges(ty, &constants)).collect();
    let mut rows = Vec::new();
    if let [only] = &edges[..] {
        rows.extend(only.iter().map(|&edge| vec![edge]));
    } else {
        rows.extend(corners(types, count));
    }
    let mut rng = Rng::with_seed(0);
    for _ in 0..count {
        let mut row: Vec<u64> = Vec::with_capacity(types.len());
        for (&ty, edges) in types.iter().zip(&edges) {
            // Chance alone would never give equal operands.
            let repeats = ty == types[0] && !row.is_empty() && rng.u8(..12) == 0;
            row.push(if repeats { row[0] } else { random(&mut rng, ty, edges) });
        }
        rows.push(row);
    }
    rows
}

/// The combinations of the corner values of each type, as many as `limit` allows.
fn corners(types: &[Scalar], limit: usize) -> Vec<Vec<u64>> {
    let fits =
        |per_type: &usize| per_type.checked_pow(types.len() as u32).is_some_and(|all| all <= limit);
    let per_type = (1..=CORNERS).rfind(fits).unwrap_or(1);
    let mut rows = vec![Vec::new()];
    for &ty in types {
        let mut longer = Vec::new();
        for row in &rows {
            for &value in &corner_values(ty)[..per_type] {
                longer.push([&row[..], &[value]].concat());
            }
        }
        rows = longer;
    }
    rows
}

const CORNERS: usize = 9;

/// The values that most often show a difference, the likeliest first.
fn corner_values(ty: Scalar) -> [u64; CORNERS] {
    let sign = float::sign_bit(ty);
    if !ty.is_float() {
        let width = u64::from(ty.bits());
        return [1, 0, u64::MAX, sign, 2, sign - 1, width, width - 1, 3]
            .map(|bits| bits & ty.mask());
    }
    let number = |value| float::encode(value, ty);
    let infinity = float::infinity(ty);
    let nan = float::quiet_nan(ty);
    [
        number(1.0),
        number(0.0),
        number(-2.0),
        nan,
        number(-0.0),
        infinity,
        number(0.5),
        infinity | sign,
        1,
    ]
}

/// The corner values, and the neighbours of both signs of the values at which operators change
/// their behaviour and of the programs' constants.
fn edges(ty: Scalar, constants: &[(Scalar, u64)]) -> Vec<u64> {
    let mut centres = Vec::new();
    if ty.is_float() {
        let whole = float::least_normal(ty) as f64;
        for number in [0.5, 1.0, 1.5, 2.5, 127.5, 256.0, whole / 2.0, whole] {
            centres.push(float::encode(number, ty));
        }
        for power in [31, 32, 63, 64] {
            centres.push(float::encode((1u128 << power) as f64, ty));
        }
        centres.extend([float::least_normal(ty), float::infinity(ty), float::quiet_nan(ty)]);
    } else {
        let width = u64::from(ty.bits());
        centres.extend([2, width, 1 << (width / 2), float::sign_bit(ty)]);
    }
    for &(from, bits) in constants {
        if from.is_float() && ty.is_float() {
            centres.push(float::encode(float::decode(bits, from), ty));
        } else if !from.is_float() && (!ty.is_float() || from.bits() == ty.bits()) {
            centres.push(bits);
        }
    }
    let mut edges = corner_values(ty).to_vec();
    for centre in centres {
        for bits in [centre, centre.wrapping_sub(1), centre.wrapping_add(1)] {
            let negated =
                if ty.is_float() { bits ^ float::sign_bit(ty) } else { bits.wrapping_neg() };
            for edge in [bits & ty.mask(), negated & ty.mask()] {
                if !edges.contains(&edge) {
                    edges.push(edge);
                }
            }
        }
    }
    edges
}

/// An edge value, any bits, or a number of an everyday size.
fn random(rng: &mut Rng, ty: Scalar, edges: &[u64]) -> u64 {
    let bits = match (rng.u8(..6), ty.is_float()) {
        (0 | 1, _) => edges[rng.u32(..edges.len() as u32) as usize],
        (2, _) => rng.u64(..),
        (3, true) => float::encode(f64::from(rng.i32(-64..=64)) / 4.0, ty),
        (_, true) => float::encode(f64::from(rng.i32(..)) / f64::from(1 << 27), ty),
        (3, false) => rng.u64(..u64::from(ty.bits())),
        (4, false) => rng.i64(-300..300).cast_unsigned(),
        (_, false) => (rng.i64(..) >> rng.u32(64 - u32::from(ty.bits())..64)).cast_unsigned(),
    };
    bits & ty.mask()
}
