//! WGSL's built-in functions on numbers. Where HLSL has the same function, this calls the
//! table's builtin for it. The submodules compute the others.

mod bits;
mod floats;
mod geometry;
mod packing;

use dxtab_runtime::builder::{DataType, Value};
use naga::MathFunction;

use self::packing::Format;
use crate::error::{Result, unsupported};
use crate::shorthand::{BuildResult, Function, Shorthand, convert_like, type_of};

pub(crate) fn call(
    f: &mut Function<'_>,
    function: MathFunction,
    arguments: &[Value],
    result: DataType,
) -> Result<Value> {
    let mut padded = [Value::UNUSED; 4];
    padded[..arguments.len()].copy_from_slice(arguments);
    let value = compute(f, function, padded, result)?;
    // Where DXIL has no op for doubles, HLSL's builtin silently computes in floats. WGSL does not
    // allow that loss of precision.
    if value.data_type() != Some(result) {
        return unsupported(format!("{function:?} of this type"));
    }
    Ok(value)
}

fn compute(
    f: &mut Function<'_>,
    function: MathFunction,
    [x, y, z, w]: [Value; 4],
    result: DataType,
) -> BuildResult {
    use MathFunction as M;
    match function {
        M::Abs if is_unsigned(x) => Ok(x),
        M::Abs => f.builtins().elementwise_abs(x),
        M::Min => f.builtins().elementwise_min(x, y),
        M::Max => f.builtins().elementwise_max(x, y),
        M::Clamp => f.builtins().hlsl_elementwise_clamp(x, y, z),
        M::Saturate => f.builtins().hlsl_elementwise_saturate(x),
        M::Sign => {
            let sign = f.builtins().hlsl_elementwise_sign(x)?;
            convert_like(f, x, sign)
        }
        M::Fma => f.builtins().hlsl_mad(x, y, z),

        M::Cos => f.builtins().elementwise_cos(x),
        M::Cosh => f.builtins().elementwise_cosh(x),
        M::Sin => f.builtins().elementwise_sin(x),
        M::Sinh => f.builtins().elementwise_sinh(x),
        M::Tan => f.builtins().elementwise_tan(x),
        M::Tanh => f.builtins().elementwise_tanh(x),
        M::Acos => f.builtins().elementwise_acos(x),
        M::Asin => f.builtins().elementwise_asin(x),
        M::Atan => f.builtins().elementwise_atan(x),
        M::Atan2 => f.builtins().elementwise_atan2(x, y),
        M::Asinh => floats::log_of_sum_with_root(f, x, 1.0),
        M::Acosh => floats::log_of_sum_with_root(f, x, -1.0),
        M::Atanh => floats::atanh(f, x),
        M::Radians => f.builtins().hlsl_elementwise_radians(x),
        M::Degrees => f.builtins().hlsl_elementwise_degrees(x),

        M::Ceil => f.builtins().elementwise_ceil(x),
        M::Floor => f.builtins().elementwise_floor(x),
        M::Round => f.builtins().elementwise_roundeven(x),
        M::Fract => f.builtins().hlsl_elementwise_frac(x),
        M::Trunc => f.builtins().elementwise_trunc(x),
        M::Modf => floats::modf(f, x, result),
        M::Frexp => floats::frexp(f, x, result),
        M::Ldexp => floats::ldexp(f, x, y),
        M::QuantizeToF16 => packing::quantize_to_half(f, x),

        M::Exp => f.builtins().elementwise_exp(x),
        M::Exp2 => f.builtins().elementwise_exp2(x),
        M::Log => f.builtins().elementwise_log(x),
        M::Log2 => f.builtins().elementwise_log2(x),
        M::Pow => f.builtins().elementwise_pow(x, y),
        M::Sqrt => f.builtins().elementwise_sqrt(x),
        M::InverseSqrt => f.builtins().hlsl_elementwise_rsqrt(x),

        M::Mix => floats::mix(f, x, y, z),
        M::Step => {
            let is_reached = f.at_most(x, y)?;
            convert_like(f, y, is_reached)
        }
        M::SmoothStep => floats::smooth_step(f, x, y, z),

        M::Dot => geometry::dot(f, x, y),
        M::Outer => geometry::outer(f, x, y, result),
        M::Cross => geometry::cross(f, x, y),
        M::Length => geometry::length(f, x),
        M::Distance => {
            let difference = f.sub(x, y)?;
            geometry::length(f, difference)
        }
        M::Normalize => f.builtins().hlsl_normalize(x),
        M::FaceForward => geometry::face_forward(f, x, y, z),
        M::Reflect => geometry::reflect(f, x, y),
        M::Refract => geometry::refract(f, x, y, z),
        M::Transpose => f.transpose(x),
        M::Determinant => geometry::determinant(f, x),
        M::Inverse => geometry::inverse(f, x, result),

        M::CountOneBits => f.builtins().elementwise_popcount(x),
        M::ReverseBits => bits::reverse(f, x),
        M::CountTrailingZeros => bits::count_trailing_zeros(f, x),
        M::CountLeadingZeros => bits::count_leading_zeros(f, x),
        M::FirstTrailingBit => bits::first_trailing(f, x),
        M::FirstLeadingBit => bits::first_leading(f, x),
        M::ExtractBits => bits::extract(f, x, y, z),
        M::InsertBits => bits::insert(f, x, y, z, w),

        M::Dot4I8Packed => packing::dot_of_bytes(f, x, y, true),
        M::Dot4U8Packed => packing::dot_of_bytes(f, x, y, false),
        M::Pack4x8snorm | M::Pack2x16snorm => packing::pack(f, x, Format::SignedNormalized),
        M::Pack4x8unorm | M::Pack2x16unorm => packing::pack(f, x, Format::UnsignedNormalized),
        M::Pack2x16float => packing::pack(f, x, Format::Half),
        M::Pack4xI8 | M::Pack4xU8 => packing::pack(f, x, Format::Integer),
        M::Pack4xI8Clamp | M::Pack4xU8Clamp => packing::pack_clamped(f, x),
        M::Unpack4x8snorm | M::Unpack2x16snorm => {
            packing::unpack(f, x, Format::SignedNormalized, result)
        }
        M::Unpack4x8unorm | M::Unpack2x16unorm => {
            packing::unpack(f, x, Format::UnsignedNormalized, result)
        }
        M::Unpack2x16float => packing::unpack(f, x, Format::Half, result),
        M::Unpack4xI8 | M::Unpack4xU8 => packing::unpack(f, x, Format::Integer, result),
    }
}

fn is_unsigned(value: Value) -> bool {
    type_of(value).is_ok_and(|ty| !ty.element().is_float() && !ty.element().is_signed())
}
