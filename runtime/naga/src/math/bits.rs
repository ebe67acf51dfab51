//! Functions of an integer's bits.

use dxtab_runtime::builder::{Error, Value};
use dxtab_runtime::sema::Element;

use crate::shorthand::{
    BuildResult, Function, Shorthand, convert_like, each_lane, min, type_of, with_element,
};

/// What the ops that look for a bit give if there is none.
const NOT_FOUND: u32 = u32::MAX;

fn width(value: Value) -> Result<u32, Error> {
    Ok(type_of(value)?.element().bits().into())
}

/// Converts a bit's position to the type of `x`. It goes through `int`, so that "not found" has
/// every bit set in a wider type too.
fn convert_position(f: &mut Function<'_>, x: Value, position: Value) -> BuildResult {
    let signed = with_element(f, position, Element::Int)?;
    convert_like(f, x, signed)
}

pub(super) fn reverse(f: &mut Function<'_>, x: Value) -> BuildResult {
    each_lane(f, x, |f, lane| f.ops().bfrev(lane))
}

pub(super) fn first_trailing(f: &mut Function<'_>, x: Value) -> BuildResult {
    let position = each_lane(f, x, |f, lane| f.ops().firstbit_lo(lane))?;
    convert_position(f, x, position)
}

pub(super) fn count_trailing_zeros(f: &mut Function<'_>, x: Value) -> BuildResult {
    let position = each_lane(f, x, |f, lane| f.ops().firstbit_lo(lane))?;
    let count = min(f, position, width(x)?)?;
    convert_like(f, x, count)
}

pub(super) fn count_leading_zeros(f: &mut Function<'_>, x: Value) -> BuildResult {
    let from_top = each_lane(f, x, |f, lane| f.ops().firstbit_hi(lane))?;
    let count = min(f, from_top, width(x)?)?;
    convert_like(f, x, count)
}

/// The highest bit that is set, or in a signed integer the highest that differs from the sign.
pub(super) fn first_leading(f: &mut Function<'_>, x: Value) -> BuildResult {
    let from_top = if type_of(x)?.element().is_signed() {
        each_lane(f, x, |f, lane| f.ops().firstbit_shi(lane))?
    } else {
        each_lane(f, x, |f, lane| f.ops().firstbit_hi(lane))?
    };
    let from_bottom = f.sub(width(x)? - 1, from_top)?;
    let is_missing = f.equal(from_top, NOT_FOUND)?;
    let position = f.select(is_missing, NOT_FOUND, from_bottom)?;
    convert_position(f, x, position)
}

/// A run of bits, clamped to lie inside an integer as WGSL requires.
struct BitField {
    offset: Value,
    count: Value,
    is_empty: Value,
    /// The integer's width less `count`. A shift by it is right only if the field is not empty.
    other_bits: Value,
}

impl BitField {
    fn clamped(f: &mut Function<'_>, x: Value, offset: Value, count: Value) -> Result<Self, Error> {
        let width = width(x)?;
        let offset = min(f, offset, width)?;
        let room = f.sub(width, offset)?;
        let count = min(f, count, room)?;
        let is_empty = f.equal(count, 0)?;
        let other_bits = f.sub(width, count)?;
        Ok(Self { offset, count, is_empty, other_bits })
    }
}

pub(super) fn extract(f: &mut Function<'_>, x: Value, offset: Value, count: Value) -> BuildResult {
    let field = BitField::clamped(f, x, offset, count)?;
    // The field goes to the top first, so that the shift back extends its sign.
    let bits_above = f.sub(field.other_bits, field.offset)?;
    let at_top = f.shl(x, bits_above)?;
    let extended = f.shr(at_top, field.other_bits)?;
    f.select(field.is_empty, 0, extended)
}

pub(super) fn insert(
    f: &mut Function<'_>,
    x: Value,
    new: Value,
    offset: Value,
    count: Value,
) -> BuildResult {
    let field = BitField::clamped(f, x, offset, count)?;
    // A shift by the whole width would shift by nothing, so this one is made in two steps.
    let ones = f.convert(-1, type_of(x)?.element())?;
    let all_but_one = f.sub(field.count, 1)?;
    let high_ones = f.shl(ones, all_but_one)?;
    let high_ones = f.shl(high_ones, 1)?;
    let low_ones = f.not(high_ones)?;
    let mask = f.shl(low_ones, field.offset)?;
    let mask = f.select(field.is_empty, 0, mask)?;

    let shifted = f.shl(new, field.offset)?;
    let differences = f.xor(x, shifted)?;
    let changes = f.and(differences, mask)?;
    f.xor(x, changes)
}
