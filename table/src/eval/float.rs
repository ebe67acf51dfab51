//! The operators on floats, which round to the nearest and give the same bits on every host.
//!
//! A half or a float is computed as a double and then rounded. For `+`, `-`, `*`, `/` and the
//! square root that equals one rounding, since a double has more than twice their digits. Other
//! functions come from the `libm` crate, not from the host. Every NaN that is computed is the
//! same one.

use rustc_apfloat::ieee::{Double, Half};
use rustc_apfloat::{Float, FloatConvert};

use super::integer;
use crate::model::{BinaryOp, CastOp, FloatPredicate, Primitive, Scalar, Tolerance};

/// The number of bits stored after the point.
pub fn mantissa_bits(ty: Scalar) -> u32 {
    match ty.bits() {
        16 => Half::PRECISION as u32 - 1,
        32 => f32::MANTISSA_DIGITS - 1,
        _ => f64::MANTISSA_DIGITS - 1,
    }
}

pub fn sign_bit(ty: Scalar) -> u64 {
    1 << (ty.bits() - 1)
}

pub fn least_normal(ty: Scalar) -> u64 {
    1 << mantissa_bits(ty)
}

pub fn infinity(ty: Scalar) -> u64 {
    sign_bit(ty) - least_normal(ty)
}

pub fn quiet_nan(ty: Scalar) -> u64 {
    infinity(ty) | (least_normal(ty) >> 1)
}

pub fn is_nan(bits: u64, ty: Scalar) -> bool {
    bits & !sign_bit(ty) > infinity(ty)
}

pub fn decode(bits: u64, ty: Scalar) -> f64 {
    match ty.bits() {
        16 => f64::from_bits(convert::<Half, Double>((bits as u16).into())),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// The float of type `ty` that is nearest to `value`.
pub fn encode(value: f64, ty: Scalar) -> u64 {
    if value.is_nan() {
        return quiet_nan(ty);
    }
    match ty.bits() {
        16 => convert::<Double, Half>(value.to_bits()),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// The bits of the float of format `T` that is nearest to the one of format `S` with these bits.
pub fn convert<S: FloatConvert<T>, T: Float>(bits: u64) -> u64 {
    let mut is_inexact = false;
    S::from_bits(bits.into()).convert(&mut is_inexact).value.to_bits() as u64
}

/// Turns a denormal into the zero of its sign.
pub fn flush(bits: u64, ty: Scalar) -> u64 {
    if bits & infinity(ty) == 0 { bits & sign_bit(ty) } else { bits }
}

/// `None` if `op` is for integers.
pub fn binary(op: BinaryOp, a: u64, b: u64, ty: Scalar) -> Option<u64> {
    let a = decode(a, ty);
    let b = decode(b, ty);
    let result = match op {
        BinaryOp::FAdd => a + b,
        BinaryOp::FSub => a - b,
        BinaryOp::FMul => a * b,
        BinaryOp::FDiv => a / b,
        BinaryOp::FRem => libm::fmod(a, b),
        _ => return None,
    };
    Some(encode(result, ty))
}

pub fn compare(predicate: FloatPredicate, a: u64, b: u64, ty: Scalar) -> bool {
    predicate.holds_for(decode(a, ty).partial_cmp(&decode(b, ty)))
}

/// Any cast between numbers. `None` if the value does not fit an integer result.
pub fn cast(op: CastOp, bits: u64, from: Scalar, to: Scalar) -> Option<u64> {
    let signed = || integer::sign_extend(bits.into(), from.bits().into());
    match op {
        CastOp::Trunc | CastOp::ZExt | CastOp::Bitcast => Some(bits & to.mask()),
        CastOp::SExt => Some(signed() as u64 & to.mask()),
        CastOp::FpTrunc | CastOp::FpExt => Some(encode(decode(bits, from), to)),
        CastOp::UiToFp => Some(from_integer(bits.into(), to)),
        CastOp::SiToFp => Some(from_integer(signed(), to)),
        CastOp::FpToUi => to_integer(decode(bits, from), 0, to),
        CastOp::FpToSi => to_integer(decode(bits, from), -i128::from(sign_bit(to)), to),
        CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr | CastOp::AddrSpaceCast => None,
    }
}

fn from_integer(value: i128, ty: Scalar) -> u64 {
    // By way of a double, a long integer would be rounded twice. For a half it overflows anyway.
    if ty == Scalar::F32 { (value as f32).to_bits().into() } else { encode(value as f64, ty) }
}

fn to_integer(value: f64, least: i128, ty: Scalar) -> Option<u64> {
    let whole = value as i128;
    let greatest = least + i128::from(ty.mask());
    if value.is_nan() || whole < least || whole > greatest {
        return None;
    }
    Some(whole as u64 & ty.mask())
}

pub(super) fn scale(bits: u64, exponent: i128, ty: Scalar) -> u64 {
    let exponent = exponent.clamp(i16::MIN.into(), i16::MAX.into()) as i32;
    encode(libm::scalbn(decode(bits, ty), exponent), ty)
}

/// `None` if the primitive has operands that are not floats.
pub(super) fn primitive(primitive: Primitive, operands: [u64; 3], ty: Scalar) -> Option<u64> {
    let x = decode(operands[0], ty);
    let y = decode(operands[1], ty);
    let z = decode(operands[2], ty);
    let result = match primitive {
        Primitive::Abs => return Some(operands[0] & !sign_bit(ty)),
        Primitive::Floor => libm::floor(x),
        Primitive::Ceil => libm::ceil(x),
        Primitive::Trunc => libm::trunc(x),
        Primitive::RoundEven => libm::roundeven(x),
        Primitive::RoundAway => libm::round(x),
        Primitive::Sqrt => libm::sqrt(x),
        // By way of a double, this sum would be rounded twice. For halves it has digits enough.
        Primitive::Fma if ty == Scalar::F32 => libm::fmaf(x as f32, y as f32, z as f32).into(),
        Primitive::Fma => libm::fma(x, y, z),
        Primitive::Sin => libm::sin(x),
        Primitive::Cos => libm::cos(x),
        Primitive::Tan => libm::tan(x),
        Primitive::Asin => libm::asin(x),
        Primitive::Acos => libm::acos(x),
        Primitive::Atan => libm::atan(x),
        Primitive::Atan2 => libm::atan2(x, y),
        Primitive::Sinh => libm::sinh(x),
        Primitive::Cosh => libm::cosh(x),
        Primitive::Tanh => libm::tanh(x),
        Primitive::Exp => libm::exp(x),
        Primitive::Exp2 => libm::exp2(x),
        Primitive::Exp10 => libm::exp10(x),
        Primitive::Log => libm::log(x),
        Primitive::Log2 => libm::log2(x),
        Primitive::Log10 => libm::log10(x),
        Primitive::Pow => libm::pow(x, y),
        _ => return None,
    };
    Some(encode(result, ty))
}

impl Tolerance {
    /// For an `approximate` rule that states no tolerance.
    pub fn usual(ty: Scalar) -> Self {
        let ulps = if ty == Scalar::F16 { 32.0 } else { 256.0 };
        Self { absolute: decode(least_normal(ty), ty), ulps }
    }

    /// Whether `actual` is close enough to `exact`. Only a NaN is close to a NaN.
    pub fn allows(self, exact: u64, actual: u64, ty: Scalar) -> bool {
        if is_nan(exact, ty) || is_nan(actual, ty) {
            return is_nan(exact, ty) && is_nan(actual, ty);
        }
        // Close to the limit, one result may overflow where the other does not.
        let greatest = decode(infinity(ty) - 1, ty);
        let exact = decode(exact, ty).clamp(-greatest, greatest);
        let actual = decode(actual, ty).clamp(-greatest, greatest);
        let power_of_two = (encode(exact, ty) & infinity(ty)).max(least_normal(ty));
        let ulp = decode(power_of_two, ty) / least_normal(ty) as f64;
        (exact - actual).abs() <= self.absolute + self.ulps * ulp
    }
}
