//! Vectors that are packed into the bytes or the halves of one word.

use dxtab_runtime::builder::{DataType, Error, Value};
use dxtab_runtime::sema::{Element, Type};

use crate::shorthand::{
    BuildResult, Function, Shorthand, clamp, each_lane, min, type_of, with_element,
};

const WORD_BITS: u32 = 32;

/// How each lane is held in its part of the word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    /// A float from -1 to 1, as a signed integer.
    SignedNormalized,
    /// A float from 0 to 1, as an unsigned integer.
    UnsignedNormalized,
    Half,
    /// The low bits of an integer.
    Integer,
}

impl Format {
    /// The integer that stands for 1.0 in a field of this many bits.
    fn one(self, bits: u32) -> f64 {
        let magnitude_bits = if self == Self::SignedNormalized { bits - 1 } else { bits };
        f64::from((1_u32 << magnitude_bits) - 1)
    }
}

fn field_bits(vector: Type) -> u32 {
    WORD_BITS / vector.lanes().map_or(1, u32::from)
}

pub(super) fn pack(f: &mut Function<'_>, vector: Value, format: Format) -> BuildResult {
    let bits = field_bits(type_of(vector)?);
    let integers = match format {
        Format::Integer => vector,
        Format::Half => each_lane(f, vector, |f, lane| f.ops().legacy_f32_to_f16(lane))?,
        Format::SignedNormalized | Format::UnsignedNormalized => {
            let low = if format == Format::SignedNormalized { -1.0 } else { 0.0 };
            let clamped = clamp(f, vector, low, 1.0)?;
            let scaled = f.mul(clamped, format.one(bits))?;
            let rounded = f.builtins().elementwise_roundeven(scaled)?;
            with_element(f, rounded, Element::Int)?
        }
    };
    let mut fields = with_element(f, integers, Element::UInt)?;
    if matches!(format, Format::Integer | Format::SignedNormalized) {
        fields = f.and(fields, (1_u32 << bits) - 1)?;
    }
    let fields = f.members(fields)?;
    let mut word = fields[0];
    for (index, &field) in (0..).zip(&fields).skip(1) {
        let shifted = f.shl(field, index * bits)?;
        word = f.or(word, shifted)?;
    }
    Ok(word)
}

/// Packs four integers, each clamped to the range of a byte with its sign.
pub(super) fn pack_clamped(f: &mut Function<'_>, vector: Value) -> BuildResult {
    let clamped = if type_of(vector)?.element().is_signed() {
        clamp(f, vector, i32::from(i8::MIN), i32::from(i8::MAX))?
    } else {
        min(f, vector, u8::MAX)?
    };
    pack(f, clamped, Format::Integer)
}

pub(super) fn unpack(
    f: &mut Function<'_>,
    word: Value,
    format: Format,
    result: DataType,
) -> BuildResult {
    let result = result.as_numeric().ok_or_else(|| Error::new("expected a vector"))?;
    let bits = field_bits(result);
    let is_signed = match format {
        Format::Integer => result.element().is_signed(),
        _ => format == Format::SignedNormalized,
    };
    let integers = fields(f, word, bits, is_signed)?;
    match format {
        Format::Integer => Ok(integers),
        Format::Half => f.builtins().hlsl_elementwise_f16tof32(integers),
        Format::SignedNormalized | Format::UnsignedNormalized => {
            let floats = f.convert(integers, result)?;
            let scaled = f.div(floats, format.one(bits))?;
            if !is_signed {
                return Ok(scaled);
            }
            // The most negative integer scales to just below -1, and stands for -1 too.
            let low = f.convert(-1.0, result)?;
            f.builtins().elementwise_max(scaled, low)
        }
    }
}

/// A word's fields of this many bits, each extended to an integer.
fn fields(f: &mut Function<'_>, word: Value, bits: u32, is_signed: bool) -> BuildResult {
    let word = f.convert(word, if is_signed { Element::Int } else { Element::UInt })?;
    let mut lanes = Vec::new();
    for offset in (0..WORD_BITS).step_by(bits as usize) {
        let at_top = f.shl(word, WORD_BITS - bits - offset)?;
        lanes.push(f.shr(at_top, WORD_BITS - bits)?);
    }
    f.vector(&lanes)
}

pub(super) fn dot_of_bytes(
    f: &mut Function<'_>,
    left: Value,
    right: Value,
    is_signed: bool,
) -> BuildResult {
    let native = if is_signed {
        f.builtins().hlsl_dot4add_i8packed(left, right, 0)
    } else {
        f.builtins().hlsl_dot4add_u8packed(left, right, 0_u32)
    };
    if let Ok(product) = native {
        return Ok(product);
    }
    // The shader model lacks the op. The builder has added no code for the call that it refused.
    let left = fields(f, left, u8::BITS, is_signed)?;
    let right = fields(f, right, u8::BITS, is_signed)?;
    f.builtins().hlsl_dot(left, right)
}

pub(super) fn quantize_to_half(f: &mut Function<'_>, x: Value) -> BuildResult {
    let bits = each_lane(f, x, |f, lane| f.ops().legacy_f32_to_f16(lane))?;
    f.builtins().hlsl_elementwise_f16tof32(bits)
}
