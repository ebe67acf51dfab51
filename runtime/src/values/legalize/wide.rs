//! Integers that are held in two halves.

use super::legalizer::Legalizer;
use crate::OpCode;
use crate::ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use crate::ir::{CastOp, Cursor, IntPredicate, Op, Operands, Type, Value};

/// The two halves of an integer.
#[derive(Clone, Copy)]
struct Halves {
    low: Value,
    high: Value,
}

impl Legalizer<'_, '_, '_, '_> {
    /// The parts of an instruction's result, or `None` if the operation cannot be split.
    pub(super) fn wide_instruction(&mut self, op: Op, operands: &[Value]) -> Option<Operands> {
        match (op, operands) {
            (Op::Binary(op), &[left, right]) => self.wide_binary(op, left, right),
            (Op::ICmp(predicate), &[left, right]) => {
                let left = self.halves(left, predicate.is_signed());
                let right = self.halves(right, predicate.is_signed());
                let result = compare(&mut self.cursor, predicate, left, right);
                Some(Operands::from_slice(&[result]))
            }
            (Op::Cast(CastOp::Bitcast), &[value]) if self.legal.widest == Type::I32 => {
                self.bitcast_double(value)
            }
            _ => None,
        }
    }

    /// A bitcast of a `double` to an `i64` that is held in two words, or the reverse.
    fn bitcast_double(&mut self, value: Value) -> Option<Operands> {
        if !self.is_illegal(value) {
            let words = self.call_op(OpCode::SplitDouble, Type::F64, &[value])?;
            return Some((0..2).map(|index| self.cursor.extract(words, index)).collect());
        }
        let words = self.halves(value, false);
        let double = self.call_op(OpCode::MakeDouble, Type::F64, &[words.low, words.high])?;
        Some(Operands::from_slice(&[double]))
    }

    fn call_op(&mut self, op: OpCode, overload: Type, args: &[Value]) -> Option<Value> {
        self.cx.try_call_op(&mut self.cursor, op as u32, &[overload], args).ok()
    }

    fn multiply(&mut self, left: Halves, right: Halves) -> Halves {
        let Halves { low, high } = self.full_product(left.low, right.low);
        let high = multiply_add(&mut self.cursor, left.low, right.high, high);
        let high = multiply_add(&mut self.cursor, left.high, right.low, high);
        Halves { low, high }
    }

    /// The product of two unsigned numbers, which is twice as wide as they are.
    fn full_product(&mut self, left: Value, right: Value) -> Halves {
        if self.legal.widest == Type::I32
            && let Some(words) = self.call_op(OpCode::UMul, Type::I32, &[left, right])
        {
            let high = self.cursor.extract(words, 0);
            let low = self.cursor.extract(words, 1);
            return Halves { low, high };
        }
        let high = high_product(&mut self.cursor, left, right);
        Halves { low: self.cursor.binary(Mul, left, right), high }
    }

    fn wide_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Operands> {
        let bits = self.bits(left);
        let left = self.halves(left, op == AShr);
        let right = self.halves(right, false);
        let cursor = &mut self.cursor;
        let result = match op {
            And | Or | Xor => each_half(cursor, op, left, right),
            Add | Sub => add_or_subtract(cursor, op, left, right),
            Mul => self.multiply(left, right),
            Shl | LShr | AShr => shift(cursor, op, left, right.low),
            _ => return None,
        };

        let mut parts = Operands::from_slice(&[result.low, result.high]);
        if !matches!(op, And | Or | Xor | LShr) {
            self.clear_spare_bits(&mut parts, bits);
        }
        Some(parts)
    }

    fn halves(&mut self, value: Value, is_signed: bool) -> Halves {
        let parts = self.extended(value, is_signed);
        Halves { low: parts[0], high: parts[1] }
    }
}

fn each_half(cursor: &mut Cursor<'_, '_>, op: BinaryOp, left: Halves, right: Halves) -> Halves {
    let low = cursor.binary(op, left.low, right.low);
    let high = cursor.binary(op, left.high, right.high);
    Halves { low, high }
}

fn compare(
    cursor: &mut Cursor<'_, '_>,
    predicate: IntPredicate,
    left: Halves,
    right: Halves,
) -> Value {
    // Only the high half has a sign.
    let unsigned = match predicate {
        IntPredicate::Sgt => IntPredicate::Ugt,
        IntPredicate::Sge => IntPredicate::Uge,
        IntPredicate::Slt => IntPredicate::Ult,
        IntPredicate::Sle => IntPredicate::Ule,
        other => other,
    };
    let is_same_high = cursor.icmp(IntPredicate::Eq, left.high, right.high);
    let by_low = cursor.icmp(unsigned, left.low, right.low);
    let by_high = cursor.icmp(predicate, left.high, right.high);
    cursor.select(is_same_high, by_low, by_high)
}

fn add_or_subtract(
    cursor: &mut Cursor<'_, '_>,
    op: BinaryOp,
    left: Halves,
    right: Halves,
) -> Halves {
    let Halves { low, high } = each_half(cursor, op, left, right);
    let has_carry = if op == Add {
        cursor.icmp(IntPredicate::Ult, low, right.low)
    } else {
        cursor.icmp(IntPredicate::Ult, left.low, right.low)
    };
    let carry = cursor.resize(has_carry, cursor.type_of(low), false);
    Halves { low, high: cursor.binary(op, high, carry) }
}

/// The high half of the product of two unsigned numbers, by long multiplication.
fn high_product(cursor: &mut Cursor<'_, '_>, left: Value, right: Value) -> Value {
    let left = digits(cursor, left);
    let right = digits(cursor, right);
    let lowest = cursor.binary(Mul, left.low, right.low);
    let lowest = digits(cursor, lowest);
    let first_middle = multiply_add(cursor, left.high, right.low, lowest.high);
    let first_middle = digits(cursor, first_middle);
    let second_middle = multiply_add(cursor, left.low, right.high, first_middle.low);
    let second_middle = digits(cursor, second_middle);
    let high = multiply_add(cursor, left.high, right.high, first_middle.high);
    cursor.binary(Add, high, second_middle.high)
}

fn width(cursor: &Cursor<'_, '_>, value: Value) -> u32 {
    cursor.module.types.int_bits(cursor.type_of(value)).expect("a half is an integer")
}

/// The two halves of a number, each still of the number's type, so that their products fit.
fn digits(cursor: &mut Cursor<'_, '_>, value: Value) -> Halves {
    let bits = width(cursor, value) / 2;
    let low = cursor.binary_imm(And, value, (1_u64 << bits) - 1);
    let high = cursor.binary_imm(LShr, value, bits);
    Halves { low, high }
}

fn multiply_add(cursor: &mut Cursor<'_, '_>, left: Value, right: Value, addend: Value) -> Value {
    let product = cursor.binary(Mul, left, right);
    cursor.binary(Add, product, addend)
}

fn shift(cursor: &mut Cursor<'_, '_>, op: BinaryOp, value: Halves, amount: Value) -> Halves {
    if op == Shl {
        let (low, high) = shift_across(cursor, op, value.low, value.high, amount);
        Halves { low, high }
    } else {
        let (high, low) = shift_across(cursor, op, value.high, value.low, amount);
        Halves { low, high }
    }
}

/// Shifts bits out of the half `source` and into the half `sink`. Gives the two in that order.
fn shift_across(
    cursor: &mut Cursor<'_, '_>,
    op: BinaryOp,
    source: Value,
    sink: Value,
    amount: Value,
) -> (Value, Value) {
    let bits = width(cursor, source);
    let forward = if op == Shl { Shl } else { LShr };
    let backward = if op == Shl { LShr } else { Shl };
    let within_half = cursor.binary_imm(And, amount, bits - 1);
    let shifted_source = cursor.binary(op, source, within_half);

    // The crossing bits are shifted in two steps, since a shift by the whole width gives poison.
    let remainder = cursor.binary_imm(Xor, within_half, bits - 1);
    let crossing = cursor.binary_imm(backward, source, 1);
    let crossing = cursor.binary(backward, crossing, remainder);
    let shifted_sink = cursor.binary(forward, sink, within_half);
    let shifted_sink = cursor.binary(Or, shifted_sink, crossing);

    let fill = if op == AShr {
        cursor.binary_imm(AShr, source, bits - 1)
    } else {
        cursor.module.zero(cursor.type_of(source))
    };
    let is_whole_half = cursor.icmp_imm(IntPredicate::Uge, amount, bits);
    let new_source = cursor.select(is_whole_half, fill, shifted_source);
    let new_sink = cursor.select(is_whole_half, shifted_source, shifted_sink);
    (new_source, new_sink)
}
