//! The evaluator's operators in SMT-LIB.

use std::cmp::Ordering;

use dxtab_table::eval::{Operator, float};
use dxtab_table::model::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Primitive, Scalar};

use super::script::{Script, TRUE, Term, any, float_format, sort};

/// Enough bits for any count of bits. One width for all lets a solver see that two counts agree.
const COUNT_BITS: u8 = 8;

/// The function that converts to a float type.
pub(super) fn to_float(ty: Scalar) -> String {
    let (exponent, significand) = float_format(ty);
    format!("(_ to_fp {exponent} {significand})")
}

fn integer(bits: u64, width: u8) -> String {
    format!("(_ bv{bits} {width})")
}

fn float_constant(value: f64, ty: Scalar) -> String {
    format!("({} {})", to_float(ty), integer(float::encode(value, ty), ty.bits()))
}

fn resize(value: &str, from: u8, to: u8, extend: &str) -> String {
    match to.cmp(&from) {
        Ordering::Less => format!("((_ extract {} 0) {value})", to - 1),
        Ordering::Equal => value.to_owned(),
        Ordering::Greater => format!("((_ {extend} {}) {value})", to - from),
    }
}

fn bit(condition: &str) -> String {
    format!("(ite {condition} #b1 #b0)")
}

pub(super) fn flush(term: &Term) -> String {
    let x = &term.value;
    let negative_zero = float_constant(-0.0, term.ty);
    let zero = float_constant(0.0, term.ty);
    format!("(ite (fp.isSubnormal {x}) (ite (fp.isNegative {x}) {negative_zero} {zero}) {x})")
}

/// The condition that an operator makes no poison of operands that are none.
pub(super) fn defined(operator: Operator, operands: &[&Term], ty: Scalar) -> String {
    let width = ty.bits();
    let a = &operands[0].value;
    let b = &operands[operands.len() - 1].value;
    match operator {
        Operator::Binary(op) if op.is_shift() => {
            format!("(bvule {b} {})", integer(u64::from(width) - 1, width))
        }
        Operator::Binary(BinaryOp::UDiv | BinaryOp::URem) => {
            format!("(distinct {b} {})", integer(0, width))
        }
        Operator::Binary(BinaryOp::SDiv | BinaryOp::SRem) => {
            let least = integer(1 << (width - 1), width);
            let overflows = format!("(and (= {a} {least}) (= {b} {}))", integer(ty.mask(), width));
            format!("(and (distinct {b} {}) (not {overflows}))", integer(0, width))
        }
        Operator::Cast(op @ (CastOp::FpToSi | CastOp::FpToUi)) => {
            let count = (1u128 << width) as f64;
            let least = if op == CastOp::FpToSi { -count / 2.0 } else { 0.0 };
            let low = float_constant(least, operands[0].ty);
            let high = float_constant(least + count, operands[0].ty);
            let whole = format!("(fp.roundToIntegral RTZ {a})");
            format!("(and (not (fp.isInfinite {a})) (fp.geq {whole} {low}) (fp.lt {whole} {high}))")
        }
        _ => TRUE.to_owned(),
    }
}

/// The value of an operator that is poison if any of its operands is.
pub(super) fn value(
    script: &mut Script,
    operator: Operator,
    operands: &[&Term],
    ty: Scalar,
) -> String {
    let a = &operands[0].value;
    let b = &operands[operands.len() - 1].value;
    match operator {
        Operator::Binary(op) => match binary(op) {
            Some(function) => format!("({function} {a} {b})"),
            None => unknown_function(script, op.name(), operands, ty),
        },
        Operator::IntCompare(IntPredicate::Eq) => bit(&format!("(= {a} {b})")),
        Operator::IntCompare(IntPredicate::Ne) => bit(&format!("(distinct {a} {b})")),
        Operator::IntCompare(predicate) => bit(&format!("(bv{} {a} {b})", predicate.name())),
        Operator::FloatCompare(predicate) => bit(&float_compare(predicate, a, b)),
        Operator::Cast(op) => cast(op, operands[0], ty),
        Operator::Primitive(primitive) => self::primitive(script, primitive, operands, ty),
        Operator::Flush => flush(operands[0]),
        Operator::Input(_) | Operator::Constant(_) | Operator::Poison | Operator::Select => {
            unreachable!("{operator:?} has a term of its own")
        }
    }
}

/// `None` for `frem`: the remainder of SMT-LIB rounds its quotient otherwise.
fn binary(op: BinaryOp) -> Option<String> {
    match op {
        BinaryOp::FRem => None,
        _ if op.is_float() => Some(format!("fp.{} RNE", &op.name()[1..])),
        _ => Some(format!("bv{}", op.name())),
    }
}

fn float_compare(predicate: FloatPredicate, a: &str, b: &str) -> String {
    let outcomes = [
        (Some(Ordering::Less), format!("(fp.lt {a} {b})")),
        (Some(Ordering::Equal), format!("(fp.eq {a} {b})")),
        (Some(Ordering::Greater), format!("(fp.gt {a} {b})")),
        (None, format!("(or (fp.isNaN {a}) (fp.isNaN {b}))")),
    ];
    any(outcomes.into_iter().filter(|(order, _)| predicate.holds_for(*order)).map(|(_, test)| test))
}

fn cast(op: CastOp, operand: &Term, to: Scalar) -> String {
    let x = &operand.value;
    let width = to.bits();
    match op {
        CastOp::SExt => resize(x, operand.ty.bits(), width, "sign_extend"),
        CastOp::FpTrunc | CastOp::FpExt | CastOp::SiToFp => format!("({} RNE {x})", to_float(to)),
        CastOp::UiToFp => {
            let (exponent, significand) = float_format(to);
            format!("((_ to_fp_unsigned {exponent} {significand}) RNE {x})")
        }
        CastOp::FpToSi => format!("((_ fp.to_sbv {width}) RTZ {x})"),
        CastOp::FpToUi => format!("((_ fp.to_ubv {width}) RTZ {x})"),
        _ => resize(x, operand.ty.bits(), width, "zero_extend"),
    }
}

fn unknown_function(script: &mut Script, name: &str, operands: &[&Term], ty: Scalar) -> String {
    let name = format!("{name}.{ty}");
    script.declare_function(&name, operands.len(), &sort(ty));
    let operands: Vec<_> = operands.iter().map(|operand| operand.value.as_str()).collect();
    format!("({name} {})", operands.join(" "))
}

fn primitive(script: &mut Script, primitive: Primitive, operands: &[&Term], ty: Scalar) -> String {
    let x = &operands[0].value;
    let width = ty.bits();
    let bit_at = |index: u8| format!("((_ extract {index} {index}) {x})");
    let count = |count: String| resize(&count, COUNT_BITS, width, "zero_extend");
    match primitive {
        Primitive::CountOnes => {
            let bits = (0..width).map(|index| resize(&bit_at(index), 1, COUNT_BITS, "zero_extend"));
            count(bits.fold(integer(0, COUNT_BITS), |sum, bit| format!("(bvadd {sum} {bit})")))
        }
        Primitive::LeadingZeros => count(zeros_before_one((0..width).rev().map(bit_at).collect())),
        Primitive::TrailingZeros => count(zeros_before_one((0..width).map(bit_at).collect())),
        Primitive::ReverseBits => {
            (1..width).map(bit_at).fold(bit_at(0), |high, low| format!("(concat {high} {low})"))
        }
        Primitive::UMulHigh => high_product(operands, "zero_extend"),
        Primitive::SMulHigh => high_product(operands, "sign_extend"),
        Primitive::Abs => format!("(fp.abs {x})"),
        Primitive::Floor => format!("(fp.roundToIntegral RTN {x})"),
        Primitive::Ceil => format!("(fp.roundToIntegral RTP {x})"),
        Primitive::Trunc => format!("(fp.roundToIntegral RTZ {x})"),
        Primitive::RoundEven => format!("(fp.roundToIntegral RNE {x})"),
        Primitive::RoundAway => format!("(fp.roundToIntegral RNA {x})"),
        Primitive::Sqrt => format!("(fp.sqrt RNE {x})"),
        Primitive::Fma => format!("(fp.fma RNE {x} {} {})", operands[1].value, operands[2].value),
        Primitive::Scale => scale(operands[0], operands[1]),
        _ => unknown_function(script, primitive.name(), operands, ty),
    }
}

fn zeros_before_one(bits: Vec<String>) -> String {
    let mut count = integer(bits.len() as u64, COUNT_BITS);
    for (index, bit) in bits.iter().enumerate().rev() {
        count = format!("(ite (= {bit} #b1) {} {count})", integer(index as u64, COUNT_BITS));
    }
    count
}

fn high_product(operands: &[&Term], extend: &str) -> String {
    let width = operands[0].ty.bits();
    let a = resize(&operands[0].value, width, 2 * width, extend);
    let b = resize(&operands[1].value, width, 2 * width, extend);
    format!("((_ extract {} {width}) (bvmul {a} {b}))", 2 * width - 1)
}

/// Multiplies in a format with a longer exponent, where that is exact, and then rounds once.
fn scale(x: &Term, power: &Term) -> String {
    let (exponent, significand) = float_format(x.ty);
    let long = exponent + 4;
    let bias = (1u64 << (long - 1)) - 1;
    // Beyond this power, every finite number overflows or rounds to zero.
    let limit = 1u64 << (exponent + 1);
    let low = integer(limit.wrapping_neg(), 64);
    let high = integer(limit, 64);
    let n = resize(&power.value, power.ty.bits(), 64, "sign_extend");
    let clamped = format!("(ite (bvslt {n} {low}) {low} (ite (bvsgt {n} {high}) {high} {n}))");
    let biased = format!("((_ extract {} 0) (bvadd {clamped} {}))", long - 1, integer(bias, 64));
    let factor = format!("(fp #b0 {biased} (_ bv0 {}))", significand - 1);
    let widened = format!("((_ to_fp {long} {significand}) RNE {})", x.value);
    format!("({} RNE (fp.mul RNE {widened} {factor}))", to_float(x.ty))
}
