//! Operators and conversions, with the results that WGSL defines where DXIL defines none.

use dxtab_runtime::builder::{BinaryOp, Comparison, DataType, Error, Value};
use dxtab_runtime::sema::Element;
use naga::{BinaryOperator, DerivativeAxis, DerivativeControl, RelationalFunction, UnaryOperator};

use crate::shorthand::{BuildResult, Function, Shorthand, clamp, type_of, with_element};

/// The greatest finite `half`.
const HALF_MAX: f64 = 65504.0;

pub(crate) fn unary(f: &mut Function<'_>, op: UnaryOperator, operand: Value) -> BuildResult {
    match op {
        UnaryOperator::Negate if is_matrix(operand) => {
            each_column(f, operand, operand.data_type(), |f, column, _| f.negate(column))
        }
        UnaryOperator::Negate => f.negate(operand),
        UnaryOperator::LogicalNot | UnaryOperator::BitwiseNot => f.not(operand),
    }
}

pub(crate) fn binary(
    f: &mut Function<'_>,
    op: BinaryOperator,
    left: Value,
    right: Value,
) -> BuildResult {
    use BinaryOperator as Op;
    if is_matrix(left) || is_matrix(right) {
        return matrix_binary(f, op, left, right);
    }
    let is_float = type_of(left)?.element().is_float();
    match op {
        Op::Add => f.add(left, right),
        Op::Subtract => f.sub(left, right),
        Op::Multiply => f.mul(left, right),
        Op::Divide if is_float => f.div(left, right),
        Op::Modulo if is_float => float_remainder(f, left, right),
        Op::Divide => {
            let divisor = safe_divisor(f, left, right)?;
            f.div(left, divisor)
        }
        Op::Modulo => integer_remainder(f, left, right),
        Op::Equal => f.equal(left, right),
        Op::NotEqual => f.not_equal(left, right),
        Op::Less => f.less(left, right),
        Op::LessEqual => f.at_most(left, right),
        Op::Greater => f.compare(Comparison::Greater, left, right),
        Op::GreaterEqual => f.compare(Comparison::GreaterOrEqual, left, right),
        Op::And | Op::LogicalAnd => f.and(left, right),
        Op::InclusiveOr | Op::LogicalOr => f.or(left, right),
        Op::ExclusiveOr => f.xor(left, right),
        Op::ShiftLeft => f.shl(left, right),
        Op::ShiftRight => f.shr(left, right),
    }
}

/// An operand that is not a scalar or a vector is a matrix, since operators take nothing else.
fn is_matrix(value: Value) -> bool {
    value.ty().is_none()
}

fn matrix_binary(
    f: &mut Function<'_>,
    op: BinaryOperator,
    left: Value,
    right: Value,
) -> BuildResult {
    let is_scalar = |value: Value| value.ty().is_some_and(|ty| ty.lanes().is_none());
    let (matrix, other) = if is_matrix(left) { (left, right) } else { (right, left) };
    if op == BinaryOperator::Multiply && !is_scalar(other) {
        return f.matrix_product(left, right);
    }
    each_column(f, matrix, matrix.data_type(), |f, column, index| {
        let other = if is_matrix(other) { f.member(other, index)? } else { other };
        if is_matrix(left) { binary(f, op, column, other) } else { binary(f, op, other, column) }
    })
}

/// Makes a matrix of type `result` from what `compute` gives for each column and its index.
fn each_column<'m>(
    f: &mut Function<'m>,
    matrix: Value,
    result: Option<DataType>,
    mut compute: impl FnMut(&mut Function<'m>, Value, u32) -> BuildResult,
) -> BuildResult {
    let mut columns = f.members(matrix)?;
    for (index, column) in (0..).zip(&mut columns) {
        *column = compute(f, *column, index)?;
    }
    f.compose(result.ok_or_else(|| Error::new("expected a matrix"))?, &columns)
}

/// Replaces the divisor by 1 where the quotient would be undefined: for a zero, and for the most
/// negative integer divided by -1. That gives the results that WGSL defines.
fn safe_divisor(f: &mut Function<'_>, dividend: Value, divisor: Value) -> BuildResult {
    let element = type_of(divisor)?.element();
    let mut is_undefined = f.equal(divisor, 0)?;
    if element.is_signed() {
        let low = -1_i64 << (element.bits() - 1);
        let is_lowest = f.equal(dividend, low)?;
        let is_minus_one = f.equal(divisor, -1)?;
        let overflows = f.and(is_lowest, is_minus_one)?;
        is_undefined = f.or(is_undefined, overflows)?;
    }
    f.select(is_undefined, 1, divisor)
}

fn integer_remainder(f: &mut Function<'_>, dividend: Value, divisor: Value) -> BuildResult {
    let divisor = safe_divisor(f, dividend, divisor)?;
    if !type_of(dividend)?.element().is_signed() {
        return f.binary(BinaryOp::Rem, dividend, divisor);
    }
    // Direct3D defines a signed remainder only for operands of the same sign.
    let quotient = f.div(dividend, divisor)?;
    let product = f.mul(quotient, divisor)?;
    f.sub(dividend, product)
}

fn float_remainder(f: &mut Function<'_>, dividend: Value, divisor: Value) -> BuildResult {
    let quotient = f.div(dividend, divisor)?;
    let whole = f.builtins().elementwise_trunc(quotient)?;
    let product = f.mul(divisor, whole)?;
    f.sub(dividend, product)
}

/// Converts each number in a value to `target`, which makes a value of type `result`.
pub(crate) fn convert(
    f: &mut Function<'_>,
    value: Value,
    target: Element,
    result: DataType,
) -> BuildResult {
    if is_matrix(value) {
        return each_column(f, value, Some(result), |f, column, _| with_element(f, column, target));
    }
    let source = type_of(value)?.element();
    if !source.is_float() || target.is_float() || target == Element::Bool {
        return with_element(f, value, target);
    }
    // WGSL saturates, and in DXIL the result for a float that is out of range is undefined.
    let (low, high) = convertible_range(source, target);
    let clamped = clamp(f, value, low, high)?;
    with_element(f, clamped, target)
}

/// The least and the greatest `float` that lie in the range of `integer`.
fn convertible_range(float: Element, integer: Element) -> (f64, f64) {
    let (precision, max_finite) = match float {
        Element::Half => (11, HALF_MAX),
        Element::Float => (f32::MANTISSA_DIGITS as i32, f32::MAX.into()),
        _ => (f64::MANTISSA_DIGITS as i32, f64::MAX),
    };
    let magnitude_bits = i32::from(integer.bits()) - i32::from(integer.is_signed());
    let end = 2_f64.powi(magnitude_bits);
    // Just below `end`, this is the distance between neighbouring floats that are whole numbers.
    let spacing = 2_f64.powi((magnitude_bits - precision).max(0));
    let low = if integer.is_signed() { -end.min(max_finite) } else { 0.0 };
    (low, (end - spacing).min(max_finite))
}

pub(crate) fn derivative(
    f: &mut Function<'_>,
    axis: DerivativeAxis,
    control: DerivativeControl,
    value: Value,
) -> BuildResult {
    let is_fine = control == DerivativeControl::Fine;
    match axis {
        DerivativeAxis::X if is_fine => f.builtins().hlsl_elementwise_ddx_fine(value),
        DerivativeAxis::X => f.builtins().hlsl_elementwise_ddx_coarse(value),
        DerivativeAxis::Y if is_fine => f.builtins().hlsl_elementwise_ddy_fine(value),
        DerivativeAxis::Y => f.builtins().hlsl_elementwise_ddy_coarse(value),
        DerivativeAxis::Width => {
            let along_x = derivative(f, DerivativeAxis::X, control, value)?;
            let along_y = derivative(f, DerivativeAxis::Y, control, value)?;
            let along_x = f.builtins().elementwise_abs(along_x)?;
            let along_y = f.builtins().elementwise_abs(along_y)?;
            f.add(along_x, along_y)
        }
    }
}

pub(crate) fn relational(
    f: &mut Function<'_>,
    function: RelationalFunction,
    value: Value,
) -> BuildResult {
    match function {
        RelationalFunction::All => f.builtins().hlsl_all(value),
        RelationalFunction::Any => f.builtins().hlsl_any(value),
        RelationalFunction::IsNan => f.builtins().hlsl_elementwise_isnan(value),
        RelationalFunction::IsInf => f.builtins().hlsl_elementwise_isinf(value),
    }
}

#[cfg(test)]
mod tests {
    use super::{Element, convertible_range};

    #[test]
    fn a_float_is_clamped_to_the_nearest_that_fit() {
        assert_eq!(convertible_range(Element::Float, Element::Int), (-2147483648.0, 2147483520.0));
        assert_eq!(convertible_range(Element::Float, Element::UInt), (0.0, 4294967040.0));
        assert_eq!(convertible_range(Element::Double, Element::Int), (-2147483648.0, 2147483647.0));
        assert_eq!(convertible_range(Element::Half, Element::Int), (-65504.0, 65504.0));
        assert_eq!(convertible_range(Element::Half, Element::Int16), (-32768.0, 32752.0));
    }
}
