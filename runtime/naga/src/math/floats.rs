//! Functions of floats that DXIL has no op for.

use dxtab_runtime::builder::{DataType, Error, Value};
use dxtab_runtime::sema::Element;

use crate::shorthand::{BuildResult, Function, Shorthand, convert_like, type_of, with_element};

/// The fields of a `float`.
const FRACTION_BITS: u32 = 23;
const EXPONENT_MASK: u32 = 0xFF << FRACTION_BITS;
/// The exponent field of the numbers from 0.5 up to 1.
const EXPONENT_OF_HALF: u32 = 126;

/// `log(x + sqrt(x * x + addend))`, which is `asinh` for 1 and `acosh` for -1.
pub(super) fn log_of_sum_with_root(f: &mut Function<'_>, x: Value, addend: f64) -> BuildResult {
    let square = f.mul(x, x)?;
    let radicand = f.add(square, addend)?;
    let root = f.builtins().elementwise_sqrt(radicand)?;
    let sum = f.add(x, root)?;
    f.builtins().elementwise_log(sum)
}

pub(super) fn atanh(f: &mut Function<'_>, x: Value) -> BuildResult {
    let above = f.add(1.0, x)?;
    let below = f.sub(1.0, x)?;
    let ratio = f.div(above, below)?;
    let logarithm = f.builtins().elementwise_log(ratio)?;
    f.mul(logarithm, 0.5)
}

/// Gives a struct of the fraction and the whole part.
pub(super) fn modf(f: &mut Function<'_>, x: Value, result: DataType) -> BuildResult {
    let whole = f.builtins().elementwise_trunc(x)?;
    let fraction = f.sub(x, whole)?;
    f.compose(result, &[fraction, whole])
}

/// Gives a struct of the fraction and the exponent. A denormal `float` counts as zero.
pub(super) fn frexp(f: &mut Function<'_>, x: Value, result: DataType) -> BuildResult {
    if type_of(x)?.element() == Element::Double {
        return Err(Error::new("`frexp` of a double is not supported"));
    }
    let single = with_element(f, x, Element::Float)?;
    let bits = f.bitcast(single, type_of(x)?.with_element(Element::UInt))?;
    let exponent_field = f.and(bits, EXPONENT_MASK)?;
    let is_zero = f.equal(exponent_field, 0)?;

    let biased = f.shr(exponent_field, FRACTION_BITS)?;
    let exponent = f.sub(biased, EXPONENT_OF_HALF)?;
    let exponent = f.select(is_zero, 0, exponent)?;
    let exponent = with_element(f, exponent, Element::Int)?;

    let sign_and_fraction = f.and(bits, !EXPONENT_MASK)?;
    let fraction = f.or(sign_and_fraction, EXPONENT_OF_HALF << FRACTION_BITS)?;
    let fraction = f.bitcast(fraction, type_of(single)?)?;
    let fraction = f.select(is_zero, single, fraction)?;
    let fraction = convert_like(f, x, fraction)?;
    f.compose(result, &[fraction, exponent])
}

pub(super) fn ldexp(f: &mut Function<'_>, x: Value, exponent: Value) -> BuildResult {
    let exponent = convert_like(f, x, exponent)?;
    let scale = f.builtins().elementwise_exp2(exponent)?;
    f.mul(x, scale)
}

/// The `factor` may be a scalar.
pub(super) fn mix(f: &mut Function<'_>, from: Value, to: Value, factor: Value) -> BuildResult {
    let distance = f.sub(to, from)?;
    let step = f.mul(distance, factor)?;
    f.add(from, step)
}

pub(super) fn smooth_step(f: &mut Function<'_>, low: Value, high: Value, x: Value) -> BuildResult {
    let above_low = f.sub(x, low)?;
    let width = f.sub(high, low)?;
    let ratio = f.div(above_low, width)?;
    let t = f.builtins().hlsl_elementwise_saturate(ratio)?;
    let square = f.mul(t, t)?;
    let twice = f.mul(t, 2.0)?;
    let rest = f.sub(3.0, twice)?;
    f.mul(square, rest)
}
