//! Cuts a range of bytes into pieces that have the types of what is stored there.
//!
//! A copy that moves those types needs no casts. The 12 bytes from offset 4 of a
//! `{ i32, float, <2 x i32> }` are a `float` and a `<2 x i32>`.

use std::ops::Range;

use dxtab_table::model::Native;

use super::address::{Address, Root};
use super::extent::has_known_size;
use crate::ir::{Type, TypeData, Types};
use crate::limits;
use crate::pass::{Builder, shape};
use crate::resource::{CBUFFER_SPACE, element_type};

/// An array with more scalars than this is copied by a loop.
const MAX_UNROLLED: u64 = 64;
/// The same for an array that holds handles or pointers, which a loop makes harder to follow.
const MAX_UNROLLED_ADDRESSES: u64 = 4096;

/// Offsets count from the start of the range, or of one iteration of a loop.
pub(super) enum Piece {
    Single { offset: u64, ty: Type },
    Repeat { offset: u64, count: u64, stride: u64, body: Vec<Piece> },
}

impl Piece {
    pub fn is_single(&self) -> bool {
        matches!(self, Self::Single { .. })
    }
}

/// The type of the object that an address points into, if that is known and has a usable size.
fn declared_type(b: &Builder<'_, '_>, address: &Address) -> Option<Type> {
    let types = &b.module.types;
    let ty = match Root::of(b, address.root) {
        Root::Alloca(alloca, ty) if b.body.operands(alloca).len() == 0 => ty,
        Root::Variable(global) => b.module[global].ty,
        Root::Element(call) => {
            let handle = b.type_of(b.body.operand(call, 0));
            match b.native(call) {
                Some(Native::GetBasePointer) => types[handle].parts().next()?,
                _ => element_type(types, handle)?,
            }
        }
        Root::Alloca(..) | Root::Unknown => return None,
    };
    if (1..=i32::MAX as u64).contains(&types.size(ty)) { Some(ty) } else { None }
}

/// Whether the object may be larger than its declared type.
fn may_be_larger(b: &Builder<'_, '_>, address: &Address) -> bool {
    matches!(Root::of(b, address.root), Root::Variable(global) if !has_known_size(b.module, global))
}

/// The bytes from a fixed address to the end of its object.
pub(super) fn bytes_to_end(b: &Builder<'_, '_>, address: &Address) -> Option<u64> {
    if may_be_larger(b, address) {
        return None;
    }
    let size = b.module.types.size(declared_type(b, address)?);
    let offset = address.offset.as_fixed()? as u64;
    Some(size.saturating_sub(offset))
}

/// The struct inside LLVM 21's `dx.Layout`, or else the type itself.
fn without_layout(types: &Types<'_>, ty: Type) -> Type {
    shape::as_layout(types, ty).map_or(ty, |(inner, _)| inner)
}

/// How much it matters that an object is accessed with its declared types.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Strictness {
    Memory,
    Buffer,
    CBuffer,
}

impl Strictness {
    fn of(b: &Builder<'_, '_>, address: &Address) -> Self {
        if b.module.types.address_space(b.type_of(address.root)) == Some(CBUFFER_SPACE) {
            return Self::CBuffer;
        }
        match Root::of(b, address.root) {
            Root::Element(_) => Self::Buffer,
            _ => Self::Memory,
        }
    }
}

/// What a range of bytes holds: it starts at byte `start` of an endless array of `ty`.
#[derive(Clone, Copy)]
pub(super) struct Contents {
    ty: Type,
    start: u64,
    /// If not, the type is only likely, and what looks like padding must be copied too.
    is_certain: bool,
    /// Whether the range is copied into a buffer, where the store of a byte takes two atomics.
    prefers_words: bool,
}

impl Contents {
    /// For memory of which nothing is known.
    pub const WORDS: Self =
        Self { ty: Type::I32, start: 0, is_certain: false, prefers_words: false };

    /// What a copy moves, according to the end that is stricter about types.
    pub fn of_copy(
        b: &Builder<'_, '_>,
        destination: &Address,
        source: Option<&Address>,
        length: Option<u64>,
    ) -> Option<Self> {
        let at_destination = Self::at(b, destination, length);
        let at_source = source.and_then(|source| Self::at(b, source, length));
        let strictness = Strictness::of(b, destination);
        let mut contents = if source.is_some_and(|source| Strictness::of(b, source) > strictness) {
            at_source.or(at_destination)?
        } else {
            at_destination.or(at_source)?
        };
        contents.prefers_words = strictness == Strictness::Buffer;
        Some(contents)
    }

    /// Goes down into the declared type until the offset within it is fixed.
    fn at(b: &Builder<'_, '_>, address: &Address, length: Option<u64>) -> Option<Self> {
        let types = &b.module.types;
        let mut ty = declared_type(b, address)?;
        let mut offset = address.offset.clone();
        let mut is_certain = !may_be_larger(b, address);
        loop {
            ty = without_layout(types, shape::innermost(types, ty));
            let size = types.size(ty) as i64;
            if size == 0 || ty == Type::I8 || types.leaf_count(ty) > limits::VALUE_SCALARS {
                return None;
            }

            // Steps over whole elements do not change what the range holds.
            offset.terms.retain(|term| term.scale % size != 0);
            offset.constant = offset.constant.rem_euclid(size);
            let start = offset.constant as u64;
            let member = shape::member_at(types, ty, start);

            // A copy of variable length that starts in an array most likely stays in it.
            let starts_in_array =
                member.is_some_and(|(_, member)| matches!(types[member], TypeData::Array { .. }));
            if offset.is_fixed() && (length.is_some() || !starts_in_array) {
                return Some(Self { ty, start, is_certain, prefers_words: false });
            }

            let (member_start, member) = member?;
            let member_end = member_start + types.size(member);
            is_certain &= length.is_some_and(|length| {
                offset.plus(length.saturating_sub(1)).is_within(member_start, member_end)
            });
            ty = member;
            offset = offset.minus(member_start);
        }
    }

    /// Whether the first eight bytes are one number.
    pub fn is_one_wide_number(self, types: &Types<'_>) -> bool {
        matches!(self.pieces(types, 8)[..], [Piece::Single { ty: Type::I64 | Type::F64, .. }])
    }

    /// The pieces of the first `length` bytes.
    pub fn pieces(self, types: &Types<'_>, length: u64) -> Vec<Piece> {
        let leaves = shape::leaves(types, self.ty);
        let has_addresses = leaves.iter().any(|&leaf| shape::is_address(types, leaf));
        let mut cutter = Cutter {
            types,
            max_unrolled: if has_addresses { MAX_UNROLLED_ADDRESSES } else { MAX_UNROLLED },
            has_16_bit_values: leaves.iter().any(|&leaf| types.store_size(leaf) == 2),
            skips_padding: self.is_certain,
            pieces: Vec::new(),
        };
        cutter.elements(self.ty, self.start..self.start + length, 0);
        if self.prefers_words { self.join_bytes(types, cutter.pieces) } else { cutter.pieces }
    }

    /// Replaces the pieces of each word that has a byte among them by that word.
    fn join_bytes(self, types: &Types<'_>, pieces: Vec<Piece>) -> Vec<Piece> {
        let mut joined: Vec<Piece> = Vec::new();
        for piece in pieces {
            joined.push(piece);
            // Look back for pieces that fill the word which this one ends.
            let mut size = 0;
            let mut end = None;
            let mut has_byte = false;
            for index in (0..joined.len()).rev() {
                let Piece::Single { offset, ty } = joined[index] else { break };
                size += types.store_size(ty);
                has_byte |= ty == Type::I8;
                let is_adjacent = *end.get_or_insert(offset + size) == offset + size;
                if !is_adjacent || size > 4 {
                    break;
                }
                if size == 4 && has_byte && (self.start + offset).is_multiple_of(4) {
                    joined.truncate(index);
                    joined.push(Piece::Single { offset, ty: Type::I32 });
                    break;
                }
            }
        }
        joined
    }

    /// The stride and the body of a loop that moves a multiple of `multiple` bytes.
    pub fn loop_body(self, types: &Types<'_>, multiple: u64) -> (u64, Vec<Piece>) {
        let divides_length = |ty| types.size(ty) != 0 && multiple.is_multiple_of(types.size(ty));
        if divides_length(self.ty) && types.leaf_count(self.ty) <= MAX_UNROLLED {
            let stride = types.size(self.ty);
            return (stride, self.pieces(types, stride));
        }

        let ty = match shape::leaf_at(types, self.ty, self.start) {
            Some((_, leaf @ (Type::I16 | Type::I32 | Type::F16 | Type::F32)))
                if divides_length(leaf) =>
            {
                leaf
            }
            _ if divides_length(Type::I32) => Type::I32,
            _ => Type::I8,
        };
        (types.size(ty), vec![Piece::Single { offset: 0, ty }])
    }
}

/// Collects pieces. Each method takes a range of bytes inside a type, and the offset that the
/// piece at the start of that range is to have.
struct Cutter<'t, 'a> {
    types: &'t Types<'a>,
    max_unrolled: u64,
    /// Whether the memory holds 16-bit values, so that such pieces add no new type.
    has_16_bit_values: bool,
    skips_padding: bool,
    pieces: Vec<Piece>,
}

impl Cutter<'_, '_> {
    fn value(&mut self, ty: Type, range: Range<u64>, offset: u64) {
        let types = self.types;
        let ty = without_layout(types, ty);
        if range.is_empty() || shape::is_padding(types, ty) {
            return;
        }
        match types[ty] {
            TypeData::Array { element: Type::I8, .. } => self.untyped(range, offset),
            TypeData::Array { element, .. } => self.elements(element, range, offset),
            TypeData::Struct { ref fields, .. } => self.fields(ty, fields, range, offset),
            _ => self.scalar_or_vector(ty, range, offset),
        }
    }

    fn scalar_or_vector(&mut self, ty: Type, range: Range<u64>, offset: u64) {
        let lane = self.types.scalar(ty);
        if !matches!(self.types.bit_width(lane), None | Some(8 | 16 | 32 | 64)) {
            self.untyped(range, offset);
            return;
        }

        let size = self.types.store_size(ty);
        let data = range.start.min(size)..range.end.min(size);
        if data == (0..size) {
            self.pieces.push(Piece::Single { offset, ty });
        } else if lane != ty {
            self.elements(lane, data, offset);
        } else {
            self.untyped(data, offset);
        }

        if !self.skips_padding {
            let padding_start = range.start.max(size);
            self.untyped(padding_start..range.end, offset + padding_start - range.start);
        }
    }

    fn fields(&mut self, ty: Type, fields: &[Type], range: Range<u64>, offset: u64) {
        let offset_of = |position: u64| offset + position - range.start;
        let starts = self.types.field_offsets(ty);
        let first = starts.partition_point(|&start| start <= range.start).saturating_sub(1);
        let mut position = range.start;
        for (&field, &start) in fields[first..].iter().zip(&starts[first..]) {
            if start >= range.end {
                break;
            }
            // A gap is copied too, since it may hold data if the struct stands for a union.
            self.untyped(position..start, offset_of(position));
            position = position.max(start);
            let end = range.end.min(start + self.types.size(field)).max(position);
            self.value(field, position - start..end - start, offset_of(position));
            position = end;
        }
        self.untyped(position..range.end, offset_of(position));
    }

    fn elements(&mut self, element: Type, range: Range<u64>, offset: u64) {
        let stride = self.types.size(element);
        if stride == 0 {
            return;
        }
        let mut position = range.start;
        while position < range.end {
            let offset = offset + position - range.start;
            let within_element = position % stride;
            let count = if within_element == 0 { (range.end - position) / stride } else { 0 };
            let scalars = self.types.leaf_count(element).max(1).saturating_mul(count);
            if count > 1 && scalars > self.max_unrolled {
                let earlier = std::mem::take(&mut self.pieces);
                self.value(element, 0..stride, 0);
                let body = std::mem::replace(&mut self.pieces, earlier);
                self.pieces.push(Piece::Repeat { offset, count, stride, body });
                position += count * stride;
            } else {
                let length = (stride - within_element).min(range.end - position);
                self.value(element, within_element..within_element + length, offset);
                position += length;
            }
        }
    }

    /// Cuts bytes of no known type into words, and what is left over at the end.
    fn untyped(&mut self, range: Range<u64>, offset: u64) {
        let length = range.end.saturating_sub(range.start);
        let mut position = length - length % 4;
        self.elements(Type::I32, 0..position, offset);
        while position < length {
            let has_two_left = length - position >= 2;
            let ty = if self.has_16_bit_values && has_two_left { Type::I16 } else { Type::I8 };
            self.pieces.push(Piece::Single { offset: offset + position, ty });
            position += self.types.size(ty);
        }
    }
}
