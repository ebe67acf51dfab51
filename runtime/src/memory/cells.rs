//! Scalars of any type and alignment, read from and written to a row of equal cells.
//!
//! This is what makes type punning work in memory that DXIL types strictly. With cells of `i32`,
//! the `half` at byte 6 is read as `bitcast(trunc(cells[1] >> 16))`.

use super::offset::Offset;
use crate::OpCode;
use crate::ir::{BinaryOp, CastOp, IntPredicate, Type, Value};
use crate::pass::Builder;

/// A row of cells. Cells of 64 bits take only accesses of a whole cell.
pub(crate) trait Cells {
    /// The type of a cell.
    fn cell(&self) -> Type;

    fn get(&mut self, b: &mut Builder<'_, '_>, index: &Offset) -> Value;

    fn set(&mut self, b: &mut Builder<'_, '_>, index: &Offset, value: Value);

    /// Changes part of a cell, which becomes `cell & keep | bits`. Both operands are `i32`.
    fn patch(&mut self, b: &mut Builder<'_, '_>, index: &Offset, keep: Value, bits: Value) {
        patch_in_place(b, self, index, keep, bits);
    }
}

/// [`Cells::patch`] for cells that no other thread sees.
pub(crate) fn patch_in_place(
    b: &mut Builder<'_, '_>,
    cells: &mut (impl Cells + ?Sized),
    index: &Offset,
    keep: Value,
    bits: Value,
) {
    let old = cells.get(b, index);
    let old = reinterpret(b, old, Type::I32);
    let kept = b.binary(BinaryOp::And, old, keep);
    let new = b.binary(BinaryOp::Or, kept, bits);
    let new = reinterpret(b, new, cells.cell());
    cells.set(b, index, new);
}

/// A number's bits as another type, cut or extended with zeros to fit.
pub(crate) fn reinterpret(b: &mut Builder<'_, '_>, value: Value, ty: Type) -> Value {
    let from = b.type_of(value);
    if from == ty {
        return value;
    }
    let types = &mut b.module.types;
    let from_integer = types.int(types.bit_width(from).unwrap_or(32));
    let to_integer = types.int(types.bit_width(ty).unwrap_or(32));
    let bits = b.cast(CastOp::Bitcast, value, from_integer);
    let bits = b.resize(bits, to_integer, false);
    b.cast(CastOp::Bitcast, bits, ty)
}

/// An `i64` or `double` from its words. A double avoids `i64`, which not every device has.
pub(crate) fn join_words(b: &mut Builder<'_, '_>, low: Value, high: Value, ty: Type) -> Value {
    if ty == Type::F64 {
        return b.op(OpCode::MakeDouble, &[ty], &[low, high]);
    }
    let low = b.cast(CastOp::ZExt, low, ty);
    let high = b.cast(CastOp::ZExt, high, ty);
    let high = b.binary_imm(BinaryOp::Shl, high, 32);
    b.binary(BinaryOp::Or, low, high)
}

/// The low and high words of an `i64` or `double`.
pub(crate) fn split_words(b: &mut Builder<'_, '_>, value: Value) -> [Value; 2] {
    if b.module.is_undefined(value) {
        return [b.module.undef(Type::I32); 2];
    }
    if b.type_of(value) == Type::F64 && !value.is_const() {
        let words = b.op(OpCode::SplitDouble, &[Type::F64], &[value]);
        return [b.field(words, 0, Type::I32), b.field(words, 1, Type::I32)];
    }
    let bits = b.cast(CastOp::Bitcast, value, Type::I64);
    let low = b.cast(CastOp::Trunc, bits, Type::I32);
    let high = b.binary_imm(BinaryOp::LShr, bits, 32);
    [low, b.cast(CastOp::Trunc, high, Type::I32)]
}

/// How one scalar lies in the cells. Each size is in bytes.
struct Sizes {
    scalar: u64,
    cell: u64,
    /// The scalar is moved in pieces of this size, each of which is sure to lie in one cell.
    piece: u64,
}

impl Sizes {
    fn new(b: &Builder<'_, '_>, cells: &impl Cells, at: &Offset, ty: Type) -> Self {
        let scalar = b.module.types.store_size(ty);
        let cell = b.module.types.store_size(cells.cell());
        Self { scalar, cell, piece: scalar.min(cell).min(at.alignment()) }
    }

    fn is_whole_cell(&self) -> bool {
        self.piece == self.scalar && self.piece == self.cell
    }

    /// Whether the bits above the piece at `offset` must be cleared. Those above the last piece
    /// need no clearing, as they are outside the scalar.
    fn needs_mask(&self, offset: u64) -> bool {
        self.piece < self.cell && offset + self.piece < self.scalar
    }

    fn piece_mask(&self) -> u32 {
        u32::MAX >> (32 - 8 * self.piece)
    }
}

/// Reads the scalar at byte `at`.
pub(crate) fn read(
    b: &mut Builder<'_, '_>,
    cells: &mut impl Cells,
    at: &Offset,
    ty: Type,
) -> Value {
    let sizes = Sizes::new(b, cells, at, ty);
    if sizes.is_whole_cell() {
        let value = cells.get(b, &at.clone().divided(sizes.cell));
        return reinterpret(b, value, ty);
    }
    if sizes.scalar == 8 {
        let low = read(b, cells, at, Type::I32);
        let high = read(b, cells, &at.plus(4), Type::I32);
        return join_words(b, low, high, ty);
    }

    let mut whole = b.i32(0);
    for offset in (0..sizes.scalar).step_by(sizes.piece as usize) {
        let (index, within_cell) = at.plus(offset).div_rem(b, sizes.cell);
        let cell = cells.get(b, &index);
        let cell = reinterpret(b, cell, Type::I32);
        let shift = within_cell.times(8).emit(b);
        let mut piece = b.binary(BinaryOp::LShr, cell, shift);
        if sizes.needs_mask(offset) {
            piece = b.binary_imm(BinaryOp::And, piece, sizes.piece_mask());
        }
        let piece = b.binary_imm(BinaryOp::Shl, piece, offset * 8);
        whole = b.binary(BinaryOp::Or, whole, piece);
    }
    reinterpret(b, whole, ty)
}

/// Writes a scalar at byte `at`.
pub(crate) fn write(b: &mut Builder<'_, '_>, cells: &mut impl Cells, at: &Offset, value: Value) {
    let sizes = Sizes::new(b, cells, at, b.type_of(value));
    if sizes.is_whole_cell() {
        let value = reinterpret(b, value, cells.cell());
        cells.set(b, &at.clone().divided(sizes.cell), value);
        return;
    }
    if sizes.scalar == 8 {
        let [low, high] = split_words(b, value);
        write(b, cells, at, low);
        write(b, cells, &at.plus(4), high);
        return;
    }

    let whole = reinterpret(b, value, Type::I32);
    for offset in (0..sizes.scalar).step_by(sizes.piece as usize) {
        let (index, within_cell) = at.plus(offset).div_rem(b, sizes.cell);
        let mut piece = b.binary_imm(BinaryOp::LShr, whole, offset * 8);
        if sizes.piece == sizes.cell {
            let cell = reinterpret(b, piece, cells.cell());
            cells.set(b, &index, cell);
            continue;
        }
        if sizes.needs_mask(offset) {
            piece = b.binary_imm(BinaryOp::And, piece, sizes.piece_mask());
        }
        let shift = within_cell.times(8).emit(b);
        let mask = b.i32(sizes.piece_mask());
        let bits = b.binary(BinaryOp::Shl, piece, shift);
        let mask = b.binary(BinaryOp::Shl, mask, shift);
        let keep = b.binary_imm(BinaryOp::Xor, mask, -1);
        cells.patch(b, &index, keep, bits);
    }
}

/// Chooses by `at` among values, each with the offset that selects it. `None` if there are none.
pub(crate) fn choose(
    b: &mut Builder<'_, '_>,
    at: &Offset,
    candidates: &[(u64, Value)],
) -> Option<Value> {
    let (&(_, mut chosen), others) = candidates.split_first()?;
    for &(offset, value) in others {
        let is_chosen = is_at(b, at, offset);
        chosen = b.select(is_chosen, value, chosen);
    }
    Some(chosen)
}

/// Computes whether `at` is `offset`, which is one of its [`Offset::candidates`].
pub(crate) fn is_at(b: &mut Builder<'_, '_>, at: &Offset, offset: u64) -> Value {
    let stride = at.stride().max(1);
    let steps = at.variable_part().divided(stride).emit(b);
    let steps_to_offset = (offset as i64 - at.constant) / stride as i64;
    b.icmp_imm(IntPredicate::Eq, steps, steps_to_offset)
}
