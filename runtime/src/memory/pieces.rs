//! Cuts a range of bytes into pieces that have the types of what is stored there.

use std::ops::Range;

use super::{Address, Root};
use crate::ir::{Type, TypeData, Types};
use crate::limits::VALUE_SCALARS;
use crate::pass::{Builder, shape};
use crate::resource::{CBUFFER_SPACE, element_type};

/// An array with more scalars than this is copied by a loop.
const MOST_UNROLLED: u64 = 64;
/// The same for an array that holds handles or pointers, which a loop makes harder to follow.
const MOST_UNROLLED_ADDRESSES: u64 = 4096;

/// Offsets count from the start of the range, or of the turn of a loop.
pub(super) enum Piece {
    Single { offset: u64, ty: Type },
    Repeat { offset: u64, count: u64, stride: u64, body: Vec<Piece> },
}

impl Piece {
    pub fn is_single(&self) -> bool {
        matches!(self, Self::Single { .. })
    }
}

/// Says what a range holds: it starts at byte `start` of an endless array of `ty`.
#[derive(Clone, Copy)]
pub(super) struct Guide {
    ty: Type,
    start: u64,
    /// If not, the type is only likely, and what looks like padding must be copied too.
    is_sure: bool,
}

fn declared_type(b: &Builder<'_, '_>, address: &Address) -> Option<Type> {
    match Root::of(b, address.root) {
        Root::Alloca(inst, ty) => (b.body.operands(inst).len() == 0).then_some(ty),
        Root::Variable(global) => Some(b.module[global].ty),
        Root::Element(call) => element_type(&b.module.types, b.type_of(b.body.operand(call, 0))),
        Root::Unknown => None,
    }
    .filter(|&ty| (1..1 << 31).contains(&b.module.types.size(ty)))
}

impl Guide {
    /// For memory of which nothing is known.
    pub const WORDS: Self = Self { ty: Type::I32, start: 0, is_sure: false };

    /// The bytes from a fixed address to the end of its object.
    pub fn room(b: &Builder<'_, '_>, address: &Address) -> Option<u64> {
        let size = b.module.types.size(declared_type(b, address)?);
        Some(size.saturating_sub(address.offset.as_fixed()? as u64))
    }

    /// The guide of the end that is strictest about types: a cbuffer, then a buffer.
    pub fn best(
        b: &Builder<'_, '_>,
        to: &Address,
        from: Option<&Address>,
        length: Option<u64>,
    ) -> Option<Self> {
        let strictness = |address: &Address| match Root::of(b, address.root) {
            Root::Variable(global) if b.module[global].address_space == CBUFFER_SPACE => 2,
            Root::Element(_) => 1,
            _ => 0,
        };
        let guides =
            from.into_iter().chain([to]).filter_map(|end| Some((end, Self::of(b, end, length)?)));
        guides.max_by_key(|(end, _)| strictness(end)).map(|(_, guide)| guide)
    }

    fn of(b: &Builder<'_, '_>, address: &Address, length: Option<u64>) -> Option<Self> {
        let types = &b.module.types;
        let (mut ty, mut at, mut is_sure) =
            (declared_type(b, address)?, address.offset.clone(), true);
        loop {
            ty = shape::innermost(types, ty);
            ty = shape::as_layout(types, ty).map_or(ty, |(inner, _)| inner);
            if types.leaf_count(ty) > VALUE_SCALARS {
                return None;
            }
            let size = Some(types.size(ty) as i64).filter(|&size| size > 0 && ty != Type::I8)?;
            at.terms.retain(|term| term.scale % size != 0);
            at.constant = at.constant.rem_euclid(size);
            let start = at.constant as u64;
            let member = shape::member_at(types, ty, start);
            let is_array =
                |&(_, member): &(u64, Type)| matches!(types[member], TypeData::Array { .. });
            if at.terms.is_empty() && (length.is_some() || member.filter(is_array).is_none()) {
                return Some(Self { ty, start, is_sure });
            }
            let (offset, member) = member?;
            let last = at.plus(length.unwrap_or(u32::MAX.into()).saturating_sub(1));
            is_sure &= length.is_some() && last.is_within(offset, offset + types.size(member));
            (ty, at) = (member, at.minus(offset));
        }
    }

    /// Whether eight bytes here are several things, rather than one.
    pub fn splits_integer(self, b: &mut Builder<'_, '_>) -> bool {
        let types = &mut b.module.types;
        let pieces = self.cover(types, 8);
        !matches!(pieces[..], [Piece::Single { ty: Type::I64 | Type::F64, .. }])
    }

    /// The pieces of the first `length` bytes.
    pub fn cover(self, types: &mut Types<'_>, length: u64) -> Vec<Piece> {
        let leaves = shape::leaves(types, self.ty);
        let has_addresses = leaves.iter().any(|&leaf| shape::is_address(types, leaf));
        let mut cutter = Cutter {
            most_unrolled: if has_addresses { MOST_UNROLLED_ADDRESSES } else { MOST_UNROLLED },
            has_halves: leaves.iter().any(|&leaf| types.store_size(leaf) == 2),
            skips_padding: self.is_sure,
            types,
            pieces: Vec::new(),
        };
        cutter.elements(self.ty, self.start..self.start + length, 0);
        cutter.pieces
    }

    /// A size that divides `multiple`, and the pieces of each run of that size.
    pub fn period(self, types: &mut Types<'_>, multiple: u64) -> (u64, Vec<Piece>) {
        let lane = shape::leaf_at(types, self.ty, self.start).map_or(Type::I8, |(_, leaf)| leaf);
        let fits = |ty: &Type| types.size(*ty) != 0 && multiple.is_multiple_of(types.size(*ty));
        if fits(&self.ty) && types.leaf_count(self.ty) <= MOST_UNROLLED {
            let size = types.size(self.ty);
            return (size, self.cover(types, size));
        }
        let is_number = |ty: &Type| matches!(*ty, Type::I16 | Type::I32 | Type::F16 | Type::F32);
        let ty = [lane, Type::I32].into_iter().filter(is_number).find(fits).unwrap_or(Type::I8);
        (types.size(ty), vec![Piece::Single { offset: 0, ty }])
    }
}

/// Each method takes a range of bytes inside a type, and the offset that its start is to have.
struct Cutter<'t, 'a> {
    types: &'t Types<'a>,
    most_unrolled: u64,
    /// Whether the memory holds 16-bit values, so that such pieces add no new type.
    has_halves: bool,
    skips_padding: bool,
    pieces: Vec<Piece>,
}

impl Cutter<'_, '_> {
    fn value(&mut self, ty: Type, range: Range<u64>, offset: u64) {
        let types = self.types;
        let ty = shape::as_layout(types, ty).map_or(ty, |(inner, _)| inner);
        let (size, lane) = (types.store_size(ty), types.scalar(ty));
        let is_whole_bytes =
            types.bit_width(lane).is_none_or(|bits| matches!(bits, 8 | 16 | 32 | 64));
        let data = range.start.min(size)..range.end.min(size);
        match types[ty] {
            _ if range.is_empty() || shape::is_padding(types, ty) => return,
            TypeData::Array { element: Type::I8, .. } => return self.words(range, offset),
            TypeData::Array { element, .. } => return self.elements(element, range, offset),
            TypeData::Struct { ref fields, .. } => return self.fields(ty, fields, range, offset),
            _ if !is_whole_bytes => return self.words(range, offset),
            _ if data == (0..size) => self.pieces.push(Piece::Single { offset, ty }),
            TypeData::Vector { .. } => self.elements(lane, data.clone(), offset),
            _ => self.words(data.clone(), offset),
        }
        if !self.skips_padding {
            let start = range.start.max(size);
            self.words(start..range.end, offset + start - range.start);
        }
    }

    fn fields(&mut self, ty: Type, fields: &[Type], range: Range<u64>, offset: u64) {
        let starts = self.types.field_offsets(ty);
        let first = starts.partition_point(|&start| start <= range.start).saturating_sub(1);
        let mut done = range.start;
        for (&field, &start) in fields[first..].iter().zip(&starts[first..]) {
            if start >= range.end {
                break;
            }
            self.words(done..start, offset + done - range.start);
            done = done.max(start);
            let end = range.end.min(start + self.types.size(field)).max(done);
            self.value(field, done - start..end - start, offset + done - range.start);
            done = end;
        }
        self.words(done..range.end, offset + done - range.start);
    }

    fn elements(&mut self, element: Type, range: Range<u64>, offset: u64) {
        let (stride, mut done) = (self.types.size(element), range.start);
        while done < range.end && stride > 0 {
            let (within, offset) = (done % stride, offset + done - range.start);
            let count = if within == 0 { (range.end - done) / stride } else { 0 };
            let scalars = self.types.leaf_count(element).max(1).saturating_mul(count);
            if count > 1 && scalars > self.most_unrolled {
                let outer = std::mem::take(&mut self.pieces);
                self.value(element, 0..stride, 0);
                let body = std::mem::replace(&mut self.pieces, outer);
                self.pieces.push(Piece::Repeat { offset, count, stride, body });
                done += count * stride;
            } else {
                let length = (stride - within).min(range.end - done);
                self.value(element, within..within + length, offset);
                done += length;
            }
        }
    }

    /// Cuts bytes of no known type: words, and what is left over at the end.
    fn words(&mut self, range: Range<u64>, offset: u64) {
        let length = range.end.saturating_sub(range.start);
        if length >= 4 {
            self.elements(Type::I32, 0..length - length % 4, offset);
        }
        let mut done = length - length % 4;
        while done < length {
            let ty = if self.has_halves && length - done >= 2 { Type::I16 } else { Type::I8 };
            self.pieces.push(Piece::Single { offset: offset + done, ty });
            done += self.types.size(ty);
        }
    }
}
