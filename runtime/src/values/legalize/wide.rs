//! Integers of 65 to 128 bits, which LLVM makes for the sum of a loop and for wide products.

use super::{HALF, Legalizer};
use crate::ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use crate::ir::{Cursor, IntPredicate, Op, Operands, Type, Value};
use crate::values::parts::Splitter;

/// The low and the high half.
type Pair = [Value; 2];

impl Legalizer<'_, '_, '_, '_> {
    /// The values that hold the result; `None` if the operation cannot be split.
    pub(super) fn wide_instruction(&mut self, op: Op, operands: &[Value]) -> Option<Operands> {
        let (Op::Binary(_) | Op::ICmp(_), &[left, right]) = (op, operands) else { return None };
        let signed = matches!(op, Op::ICmp(predicate) if predicate.is_signed());
        let (a, b) = (self.pair(left, signed || op == Op::Binary(AShr)), self.pair(right, signed));
        let cursor = &mut self.cursor;
        let result = match op {
            Op::ICmp(predicate) => {
                return Some(Operands::from_slice(&[compare(cursor, predicate, a, b)]));
            }
            Op::Binary(op @ (And | Or | Xor)) => {
                [0, 1].map(|half| cursor.binary(op, a[half], b[half]))
            }
            Op::Binary(op @ (Add | Sub)) => add_or_subtract(cursor, op, a, b),
            Op::Binary(Mul) => multiply(cursor, a, b),
            Op::Binary(op @ (Shl | LShr | AShr)) => shift(cursor, op, a, b[0]),
            _ => return None,
        };
        let (result, stays_clean) =
            (Operands::from_slice(&result), matches!(op, Op::Binary(And | Or | Xor | LShr)));
        Some(if stays_clean { result } else { self.wrapped(result, self.bits(left)) })
    }

    fn pair(&mut self, value: Value, signed: bool) -> Pair {
        let parts = if signed { self.sign_extended(value) } else { self.parts(value) };
        [parts[0], parts[1]]
    }
}

fn compare(cursor: &mut Cursor<'_, '_>, predicate: IntPredicate, a: Pair, b: Pair) -> Value {
    use IntPredicate::{Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let unsigned = match predicate {
        Sgt => Ugt,
        Sge => Uge,
        Slt => Ult,
        Sle => Ule,
        other => other,
    };
    let same_high = cursor.icmp(Eq, a[1], b[1]);
    let (by_low, by_high) = (cursor.icmp(unsigned, a[0], b[0]), cursor.icmp(predicate, a[1], b[1]));
    cursor.select(same_high, by_low, by_high)
}

fn add_or_subtract(cursor: &mut Cursor<'_, '_>, op: BinaryOp, a: Pair, b: Pair) -> Pair {
    let [low, high] = [0, 1].map(|half| cursor.binary(op, a[half], b[half]));
    let carries = cursor.icmp(IntPredicate::Ult, if op == Add { low } else { a[0] }, b[0]);
    let carry = cursor.resize(carries, Type::I64, false);
    [low, cursor.binary(op, high, carry)]
}

fn multiply(cursor: &mut Cursor<'_, '_>, a: Pair, b: Pair) -> Pair {
    let mut high = high_product(cursor, a[0], b[0]);
    for (x, y) in [(a[0], b[1]), (a[1], b[0])] {
        let cross = cursor.binary(Mul, x, y);
        high = cursor.binary(Add, high, cross);
    }
    [cursor.binary(Mul, a[0], b[0]), high]
}

/// The high half of the product of two unsigned `i64`, by long multiplication of their halves.
fn high_product(cursor: &mut Cursor<'_, '_>, a: Value, b: Value) -> Value {
    let digits = |cursor: &mut Cursor<'_, '_>, value| {
        [cursor.binary_imm(And, value, u32::MAX), cursor.binary_imm(LShr, value, u32::BITS)]
    };
    let multiply_add = |cursor: &mut Cursor<'_, '_>, x, y, carry| {
        let product = cursor.binary(Mul, x, y);
        cursor.binary(Add, product, carry)
    };
    let (a, b) = (digits(cursor, a), digits(cursor, b));
    let lowest = cursor.binary(Mul, a[0], b[0]);
    let [_, carry] = digits(cursor, lowest);
    let middle = multiply_add(cursor, a[1], b[0], carry);
    let [middle, first_carry] = digits(cursor, middle);
    let middle = multiply_add(cursor, a[0], b[1], middle);
    let [_, second_carry] = digits(cursor, middle);
    let high = multiply_add(cursor, a[1], b[1], first_carry);
    cursor.binary(Add, high, second_carry)
}

fn shift(cursor: &mut Cursor<'_, '_>, op: BinaryOp, [low, high]: Pair, amount: Value) -> Pair {
    // Bits leave the `source` half and enter the `sink` half.
    let (source, sink, onward, back) =
        if op == Shl { (low, high, Shl, LShr) } else { (high, low, LShr, Shl) };
    let within = cursor.binary_imm(And, amount, HALF - 1);
    let shifted_source = cursor.binary(op, source, within);
    // Two steps, as one shift by all 64 bits would be poison.
    let rest = cursor.binary_imm(Xor, within, HALF - 1);
    let crossing = cursor.binary_imm(back, source, 1);
    let crossing = cursor.binary(back, crossing, rest);
    let shifted_sink = cursor.binary(onward, sink, within);
    let shifted_sink = cursor.binary(Or, shifted_sink, crossing);
    let fill = if op == AShr {
        cursor.binary_imm(AShr, source, HALF - 1)
    } else {
        cursor.module.zero(Type::I64)
    };
    let is_far = cursor.icmp_imm(IntPredicate::Uge, amount, HALF);
    let new_source = cursor.select(is_far, fill, shifted_source);
    let new_sink = cursor.select(is_far, shifted_source, shifted_sink);
    if op == Shl { [new_source, new_sink] } else { [new_sink, new_source] }
}
