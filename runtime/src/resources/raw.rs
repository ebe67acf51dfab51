//! Reads and writes structured and byte-address buffers, up to four scalars at a time.

use dxtab_table::model::Role;
use smallvec::smallvec;

use super::atomics;
use crate::OpCode;
use crate::enums::AtomicBinOpCode;
use crate::ir::{Type, Types, Value};
use crate::memory::access::{Lanes, MemoryOp, Storage, from_lanes, to_lanes};
use crate::memory::cells::{self, Cells, join_words, split_words};
use crate::memory::{Offset, alignment_of};
use crate::pass::{Arguments, Builder, Result, shape};
use crate::resource::Contents;

/// The scalars that one load gives or one store takes.
pub(super) const LANES: usize = 4;

/// The bytes in a word. An address in a byte-address buffer is a multiple of no more than this.
const WORD: u64 = 4;

pub(super) struct RawBuffer {
    handle: Value,
    /// `None` in a byte-address buffer.
    element: Option<Element>,
    /// `None` for an intrinsic, which names the type that is there and promises its alignment.
    pointer_access: Option<PointerAccess>,
    /// What each load returned, for its status.
    pub loaded: Lanes,
}

/// The element of a structured buffer that offsets count from.
#[derive(Clone, Copy)]
struct Element {
    index: Value,
    /// What divides the address of every element.
    alignment: u64,
}

/// A load or store through a pointer. LLVM may have narrowed or widened it, or merged several, so
/// its type and offset need not be those of a field.
#[derive(Clone, Copy)]
struct PointerAccess {
    /// The type of the buffer's elements.
    declared: Type,
    /// The constant part of the access's offset.
    start: i64,
    /// The alignment at `start`, if that is more than the offset shows.
    hidden_alignment: Option<u64>,
}

impl RawBuffer {
    /// The buffer, and the place in it that an index and an offset stand for.
    pub fn new(
        b: &Builder<'_, '_>,
        handle: Value,
        contents: Contents,
        index: Value,
        mut offset: Offset,
    ) -> (Self, Offset) {
        let mut element = None;
        if let Contents::Structured { stride, .. } = contents {
            element = Some(Element { index, alignment: alignment_of(stride.into()) });
        } else {
            offset = Offset::scaled(b, index, 1, None).sum(&offset);
        }
        (Self { handle, element, pointer_access: None, loaded: Lanes::new() }, offset)
    }

    pub fn coordinates(&self, b: &mut Builder<'_, '_>, at: &Offset) -> Lanes {
        let bytes = at.emit(b);
        match self.element {
            Some(element) => smallvec![element.index, bytes],
            None => smallvec![bytes],
        }
    }

    /// Says that the buffer is reached by a load or store at `at`, and not by an intrinsic.
    pub fn set_pointer_access(
        &mut self,
        b: &Builder<'_, '_>,
        access: &MemoryOp,
        at: &Offset,
        declared: Type,
    ) {
        let hidden_alignment = access.hidden_alignment(b, at, declared);
        self.pointer_access =
            Some(PointerAccess { declared, start: at.constant, hidden_alignment });
    }

    /// What divides the address of a scalar of `size` bytes, up to that size.
    fn alignment(&self, at: &Offset, size: u64) -> u64 {
        let Some(element) = self.element else { return size.min(WORD) };
        let within_element = match self.pointer_access {
            Some(PointerAccess { start, hidden_alignment: Some(align), .. }) => {
                at.alignment().max(alignment_of(align | at.constant.abs_diff(start)))
            }
            None if !at.is_fixed() => size,
            _ => at.alignment(),
        };
        size.min(element.alignment).min(within_element)
    }

    /// Whether a scalar must be made from the words that it lies in, as the GPU cannot move it.
    fn is_part_of_words(&self, b: &Builder<'_, '_>, at: &Offset, ty: Type) -> bool {
        let types = &b.module.types;
        let size = types.store_size(ty);
        if size == 1 {
            return true;
        }
        let Some(access) = self.pointer_access else { return false };
        if self.element.is_some_and(|element| element.alignment < WORD) {
            return false;
        }
        let needs_16_bit_types = size == 2 && !b.cx.settings.native_16_bit;
        self.alignment(at, size) < size.min(WORD)
            || (needs_16_bit_types && !declares_16_bit(types, access.declared, ty))
    }

    /// Whether a 64-bit scalar is moved as two words, although the target has an op for it.
    fn is_two_words(&self, b: &Builder<'_, '_>, at: &Offset) -> bool {
        let (Some(access), Some(_)) = (self.pointer_access, self.element) else { return false };
        let is_wide = |types: &Types<'_>, leaf| types.bit_width(leaf) == Some(64);
        self.alignment(at, 8) < 8 || !shape::contains(&b.module.types, access.declared, is_wide)
    }

    /// The operands that say where scalars of `size` bytes are.
    fn arguments(&self, b: &mut Builder<'_, '_>, at: &Offset, size: u64) -> Arguments {
        let alignment = self.alignment(at, size);
        Arguments::on(self.handle)
            .with_all(Role::Coordinate, &self.coordinates(b, at))
            .with_optional(Role::Alignment, b.i32(alignment as u32))
    }

    fn load(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type, count: usize) -> Lanes {
        let size = b.module.types.store_size(ty);
        let has_raw_op = b.has_op(OpCode::RawBufferLoad, &[ty]);
        if size == 8 && (!has_raw_op || self.is_two_words(b, at)) {
            let words = self.load(b, at, Type::I32, 2 * count);
            return words.chunks(2).map(|pair| join_words(b, pair[0], pair[1], ty)).collect();
        }
        let op = if has_raw_op { OpCode::RawBufferLoad } else { OpCode::BufferLoad };
        let mut lanes = Lanes::new();
        for first in (0..count).step_by(LANES) {
            let count = LANES.min(count - first);
            let arguments = self.arguments(b, &at.plus(first as u64 * size), size);
            let arguments = arguments.with_optional(Role::Mask, mask(b, count));
            let loaded = b.op_by_roles(op, &[ty], &arguments);
            self.loaded.push(loaded);
            lanes.extend((0..count).map(|lane| b.field(loaded, lane as u32, ty)));
        }
        lanes
    }

    fn store(&self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type, lanes: &[Value]) {
        let size = b.module.types.store_size(ty);
        let has_raw_op = b.has_op(OpCode::RawBufferStore, &[ty]);
        if size == 8 && (!has_raw_op || self.is_two_words(b, at)) {
            let words: Lanes = lanes.iter().flat_map(|&lane| split_words(b, lane)).collect();
            self.store(b, at, Type::I32, &words);
            return;
        }
        let op = if has_raw_op { OpCode::RawBufferStore } else { OpCode::BufferStore };
        for (first, lanes) in (0..).step_by(LANES).zip(lanes.chunks(LANES)) {
            let values = defined_prefix(b, ty, lanes);
            if values.is_empty() {
                continue;
            }
            let arguments = self
                .arguments(b, &at.plus(first * size), size)
                .with_all(Role::Value, &values)
                .with(Role::Mask, mask(b, values.len()));
            b.op_by_roles(op, &[ty], &arguments);
        }
    }
}

/// The lanes up to the last that is defined, with zeros in the gaps. A store's mask must name
/// exactly the defined values, and can have no gap.
fn defined_prefix(b: &mut Builder<'_, '_>, ty: Type, lanes: &[Value]) -> Lanes {
    let mut values = Lanes::from_slice(lanes);
    while values.last().is_some_and(|&last| b.module.is_undefined(last)) {
        values.pop();
    }
    for value in &mut values {
        if b.module.is_undefined(*value) {
            *value = b.module.zero(ty);
        }
    }
    values
}

/// The mask of the first `count` lanes.
pub(super) fn mask(b: &mut Builder<'_, '_>, count: usize) -> Value {
    b.module.int(Type::I8, (1 << count) - 1)
}

/// Whether memory of type `declared` really holds the 16-bit type `ty`, in a shader that has not
/// asked for such types. There, an `i16` in a struct is only clang's storage for bit-fields.
pub(super) fn declares_16_bit(types: &Types<'_>, declared: Type, ty: Type) -> bool {
    match ty {
        Type::I16 => types.scalar(shape::innermost(types, declared)) == ty,
        _ => shape::parts(types, declared).any(|part| part == ty),
    }
}

fn lane_size(b: &Builder<'_, '_>, ty: Type) -> u64 {
    b.module.types.store_size(b.module.types.scalar(ty))
}

/// Whether `ty` is a vector that is too long for the scalar ops, and `op` can move it whole.
fn is_moved_whole(b: &Builder<'_, '_>, op: OpCode, ty: Type) -> bool {
    let is_long = b.module.types.vector_len(ty).is_some_and(|len| len as usize > LANES);
    is_long && b.has_op(op, &[ty])
}

impl Storage for RawBuffer {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        if self.is_part_of_words(b, at, ty) {
            return Ok(cells::read(b, self, at, ty));
        }
        Ok(self.load(b, at, ty, 1)[0])
    }

    fn write(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        let ty = b.type_of(value);
        if self.is_part_of_words(b, at, ty) {
            cells::write(b, self, at, value);
        } else {
            self.store(b, at, ty, &[value]);
        }
        Ok(())
    }

    fn read_run(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        let size = lane_size(b, ty);
        if self.is_part_of_words(b, at, b.module.types.scalar(ty)) {
            return self.read_lanes(b, at, ty);
        }
        if is_moved_whole(b, OpCode::RawBufferVectorLoad, ty) {
            let arguments = self.arguments(b, at, size);
            let loaded = b.op_by_roles(OpCode::RawBufferVectorLoad, &[ty], &arguments);
            self.loaded.push(loaded);
            return Ok(b.field(loaded, 0, ty));
        }
        let count = b.module.types.vector_len(ty).unwrap_or(1);
        let lanes = self.load(b, at, b.module.types.scalar(ty), count as usize);
        Ok(from_lanes(b, ty, &lanes))
    }

    fn write_run(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        let ty = b.type_of(value);
        let size = lane_size(b, ty);
        if self.is_part_of_words(b, at, b.module.types.scalar(ty)) {
            return self.write_lanes(b, at, value);
        }
        if is_moved_whole(b, OpCode::RawBufferVectorStore, ty) {
            let arguments = self.arguments(b, at, size).with(Role::Value, value);
            b.op_by_roles(OpCode::RawBufferVectorStore, &[ty], &arguments);
        } else {
            let lanes = to_lanes(b, value);
            self.store(b, at, b.module.types.scalar(ty), &lanes);
        }
        Ok(())
    }
}

/// Bytes, and scalars that the GPU cannot move as they are, are parts of words.
impl Cells for RawBuffer {
    fn cell(&self) -> Type {
        Type::I32
    }

    fn get(&mut self, b: &mut Builder<'_, '_>, index: &Offset) -> Value {
        self.load(b, &index.clone().times(4), Type::I32, 1)[0]
    }

    fn set(&mut self, b: &mut Builder<'_, '_>, index: &Offset, value: Value) {
        self.store(b, &index.clone().times(4), Type::I32, &[value]);
    }

    /// Another thread may be writing the rest of the word.
    fn patch(&mut self, b: &mut Builder<'_, '_>, index: &Offset, keep: Value, bits: Value) {
        let coordinates = self.coordinates(b, &index.clone().times(4));
        atomics::binary(b, AtomicBinOpCode::And, self.handle, &coordinates, keep);
        atomics::binary(b, AtomicBinOpCode::Or, self.handle, &coordinates, bits);
    }
}
