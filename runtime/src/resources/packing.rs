//! Translates an offset into a cbuffer member from LLVM 21's plain layout to the cbuffer's own,
//! in which each element of an array starts a row, and a struct's `dx.Layout` places its fields.
//!
//! In `float weights[4]`, LLVM has `weights[i]` at byte `4 * i`, and the cbuffer at `16 * i`.

use crate::ir::{IntPredicate, Type, TypeData, Types};
use crate::memory::Offset;
use crate::pass::{Builder, Error, Result, shape};
use crate::resource::CBUFFER_ROW;

pub(super) struct Place {
    pub offset: Offset,
    /// The size of the scalar there, or of the smallest that it may be.
    pub size: u64,
}

/// Where byte `at` of a value of type `ty` is. `None` if that is padding.
pub(super) fn locate(b: &mut Builder<'_, '_>, ty: Type, at: &Offset) -> Result<Option<Place>> {
    let types = &b.module.types;
    if let Some((plain, layout)) = shape::as_layout(types, ty) {
        // The first number of a layout is its size, and the others are the offsets of its fields.
        let offsets = types.field_offsets(plain).iter().zip(layout.iter().skip(1));
        let mut fields = Vec::new();
        for (ty, (&plain, &packed)) in types[plain].parts().zip(offsets) {
            let field = Field { ty, plain, packed: packed.into() };
            if field.may_hold(types, at) {
                fields.push(field);
            }
        }
        return locate_in_fields(b, fields, at);
    }
    match types[ty] {
        TypeData::Array { element, .. } if types.size(element) > 0 => {
            let stride = packed_size(types, element).next_multiple_of(CBUFFER_ROW);
            let (index, within) = at.div_rem(b, types.size(element));
            let Some(mut place) = locate(b, element, &within)? else {
                return Ok(None);
            };
            place.offset = index.times(stride).sum(&place.offset);
            Ok(Some(place))
        }
        TypeData::Struct { .. } => {
            let message = format!(
                "`{}` is in a cbuffer, but no `dx.Layout` says where its fields are",
                types.spelling(ty)
            );
            Err(Error::new(message))
        }
        _ => {
            let is_padding = at.candidates(types.store_size(ty)).next().is_none();
            if is_padding {
                return Ok(None);
            }
            let size = types.store_size(types.scalar(ty));
            Ok(Some(Place { offset: at.clone(), size }))
        }
    }
}

struct Field {
    ty: Type,
    /// Its offset in LLVM's layout.
    plain: u64,
    /// Its offset in the cbuffer's layout.
    packed: u64,
}

impl Field {
    fn may_hold(&self, types: &Types<'_>, at: &Offset) -> bool {
        let end = self.plain.saturating_add(types.size(self.ty));
        let is_in_reach = at.span().is_none_or(|span| {
            at.constant < end as i64
                && at.constant.saturating_add_unsigned(span) >= self.plain as i64
        });
        is_in_reach && at.minus(self.plain).candidates(types.size(self.ty)).next().is_some()
    }
}

/// Locates `at` in each of these fields. If there are several, selects choose at run time.
fn locate_in_fields(
    b: &mut Builder<'_, '_>,
    fields: Vec<Field>,
    at: &Offset,
) -> Result<Option<Place>> {
    let mut found: Option<Place> = None;
    for field in fields {
        let Some(mut place) = locate(b, field.ty, &at.minus(field.plain))? else { continue };
        place.offset = place.offset.plus(field.packed);
        if let Some(earlier) = found {
            let bytes = at.emit(b);
            let is_here = b.icmp_imm(IntPredicate::Uge, bytes, field.plain);
            place.offset = Offset::select(b, is_here, &place.offset, &earlier.offset);
            place.size = place.size.min(earlier.size);
        }
        found = Some(place);
    }
    Ok(found)
}

/// The bytes from the start of a value to the end of its last scalar.
fn packed_size(types: &Types<'_>, ty: Type) -> u64 {
    let size = match (&types[ty], shape::as_layout(types, ty)) {
        (_, Some((_, ints))) => ints.first().map_or(0, |&size| size.into()),
        (&TypeData::Array { element, len: len @ 1.. }, _) => {
            let size = packed_size(types, element);
            size.next_multiple_of(CBUFFER_ROW).saturating_mul(len - 1).saturating_add(size)
        }
        _ => types.store_size(ty),
    };
    size.min(u32::MAX.into())
}
