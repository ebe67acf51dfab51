//! Scalars of any type and alignment, read from and written to a row of equal cells with casts
//! and shifts. This is what makes type punning work in memory that DXIL types strictly.

use super::Offset;
use crate::OpCode;
use crate::ir::{BinaryOp, CastOp, IntPredicate, Type, Value};
use crate::pass::Builder;

/// A row of cells. Cells of 64 bits take only accesses of a whole cell.
pub(crate) trait Cells {
    fn cell(&self) -> Type;

    fn get(&mut self, b: &mut Builder<'_, '_>, index: &Offset) -> Value;

    fn set(&mut self, b: &mut Builder<'_, '_>, index: &Offset, value: Value);

    /// Makes a cell `cell & keep | bits`. Both are `i32`.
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
    let types = &mut b.module.types;
    if from == ty {
        return value;
    }
    let [from_int, to_int] = [from, ty].map(|ty| types.int(types.bit_width(ty).unwrap_or(32)));
    let bits = b.cast(CastOp::Bitcast, value, from_int);
    let bits = b.resize(bits, to_int, false);
    b.cast(CastOp::Bitcast, bits, ty)
}

/// An `i64` or `double` from its words. A double avoids `i64`, which not every device has.
pub(crate) fn join_words(b: &mut Builder<'_, '_>, low: Value, high: Value, ty: Type) -> Value {
    if ty == Type::F64 {
        return b.op(OpCode::MakeDouble, &[ty], &[low, high]);
    }
    let [low, high] = [low, high].map(|word| b.cast(CastOp::ZExt, word, ty));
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
        return [0, 1].map(|index| b.field(words, index, Type::I32));
    }
    let bits = b.cast(CastOp::Bitcast, value, Type::I64);
    [0, 32].map(|shift| {
        let shifted = b.binary_imm(BinaryOp::LShr, bits, shift);
        b.cast(CastOp::Trunc, shifted, Type::I32)
    })
}

/// The sizes of a scalar and of a cell, and of the pieces of it that each lie in one cell.
fn sizes(b: &Builder<'_, '_>, cells: &impl Cells, at: &Offset, ty: Type) -> (u64, u64, u64) {
    let [size, cell] = [ty, cells.cell()].map(|ty| b.module.types.store_size(ty));
    (size, cell, size.min(cell).min(at.alignment()))
}

fn mask(bytes: u64) -> u32 {
    u32::MAX >> (32 - 8 * bytes)
}

pub(crate) fn read(
    b: &mut Builder<'_, '_>,
    cells: &mut impl Cells,
    at: &Offset,
    ty: Type,
) -> Value {
    let (size, cell, piece) = sizes(b, cells, at, ty);
    if piece == size && size == cell {
        let value = cells.get(b, &at.clone().divided(cell));
        return reinterpret(b, value, ty);
    }
    if size == 8 {
        let [low, high] = [0, 4].map(|offset| read(b, cells, &at.plus(offset), Type::I32));
        return join_words(b, low, high, ty);
    }
    let mut whole = b.i32(0);
    for offset in (0..size).step_by(piece as usize) {
        let (index, within) = at.plus(offset).div_rem(b, cell);
        let value = cells.get(b, &index);
        let (value, shift) = (reinterpret(b, value, Type::I32), within.times(8).emit(b));
        let mut bits = b.binary(BinaryOp::LShr, value, shift);
        if piece < cell && offset + piece < size {
            bits = b.binary_imm(BinaryOp::And, bits, mask(piece));
        }
        let bits = b.binary_imm(BinaryOp::Shl, bits, offset * 8);
        whole = b.binary(BinaryOp::Or, whole, bits);
    }
    reinterpret(b, whole, ty)
}

pub(crate) fn write(b: &mut Builder<'_, '_>, cells: &mut impl Cells, at: &Offset, value: Value) {
    let (size, cell, piece) = sizes(b, cells, at, b.type_of(value));
    if piece == size && size == cell {
        let value = reinterpret(b, value, cells.cell());
        return cells.set(b, &at.clone().divided(cell), value);
    }
    if size == 8 {
        let [low, high] = split_words(b, value);
        write(b, cells, at, low);
        return write(b, cells, &at.plus(4), high);
    }
    let whole = reinterpret(b, value, Type::I32);
    for offset in (0..size).step_by(piece as usize) {
        let (index, within) = at.plus(offset).div_rem(b, cell);
        let mut bits = b.binary_imm(BinaryOp::LShr, whole, offset * 8);
        if piece == cell {
            let bits = reinterpret(b, bits, cells.cell());
            cells.set(b, &index, bits);
            continue;
        }
        if offset + piece < size {
            bits = b.binary_imm(BinaryOp::And, bits, mask(piece));
        }
        let (shift, ones) = (within.times(8).emit(b), b.i32(mask(piece)));
        let [bits, ones] = [bits, ones].map(|bits| b.binary(BinaryOp::Shl, bits, shift));
        let keep = b.binary_imm(BinaryOp::Xor, ones, -1);
        cells.patch(b, &index, keep, bits);
    }
}

/// Chooses by `at` among values, each with the offset that selects it. `None` if there are none.
pub(crate) fn choose(
    b: &mut Builder<'_, '_>,
    at: &Offset,
    candidates: &[(u64, Value)],
) -> Option<Value> {
    let (&(_, first), rest) = candidates.split_first()?;
    Some(rest.iter().fold(first, |chosen, &(offset, value)| {
        let is_here = is_at(b, at, offset);
        b.select(is_here, value, chosen)
    }))
}

/// Whether `at` is `offset`, which is one of its [`Offset::candidates`].
pub(crate) fn is_at(b: &mut Builder<'_, '_>, at: &Offset, offset: u64) -> Value {
    let stride = at.stride().max(1);
    let steps = Offset { constant: 0, ..at.clone() }.divided(stride).emit(b);
    b.icmp_imm(IntPredicate::Eq, steps, (offset as i64 - at.constant) / stride as i64)
}
