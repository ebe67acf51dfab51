//! Reads and writes structured and byte-address buffers, up to four scalars at a time.

use super::atomics;
use crate::OpCode;
use crate::enums::AtomicBinOpCode;
use crate::ir::{Type, Value};
use crate::memory::access::{Lanes, Storage, from_lanes, to_lanes};
use crate::memory::cells::{self, Cells, join_words, split_words};
use crate::memory::{Offset, alignment_of};
use crate::pass::{Builder, Result};
use crate::resource::Contents;

/// The scalars that one load gives or one store takes.
pub(super) const LANES: usize = 4;

pub(super) struct RawBuffer {
    handle: Value,
    /// The element of a structured buffer that offsets count from.
    element: Option<Value>,
    /// What divides the address of each element, where DXIL output must not claim more.
    element_align: Option<u64>,
    /// What each load returned, for its status.
    pub results: Lanes,
}

impl RawBuffer {
    /// The buffer, and the place in it that an index and an offset stand for.
    pub fn new(
        b: &Builder<'_, '_>,
        handle: Value,
        contents: Contents,
        index: Value,
        offset: Offset,
    ) -> (Self, Offset) {
        let results = Lanes::new();
        let Contents::Structured { stride, .. } = contents else {
            let at = Offset::scaled(b, index, 1, None).sum(&offset);
            return (Self { handle, element: None, element_align: None, results }, at);
        };
        let element_align = Some(alignment_of(stride.into()));
        (Self { handle, element: Some(index), element_align, results }, offset)
    }

    /// The alignment operand for scalars of `size`. Clang's packed structs may lack that much.
    fn alignment(&self, b: &mut Builder<'_, '_>, at: &Offset, size: u64) -> Value {
        let known = self.element_align.map_or(size, |align| align.min(at.alignment()));
        b.i32(size.min(known) as u32)
    }

    /// The alignment operand for a vector that is too long for the scalar ops, if `op` can move it.
    fn long_vector(
        &self,
        b: &mut Builder<'_, '_>,
        op: OpCode,
        at: &Offset,
        ty: Type,
    ) -> Option<Value> {
        let is_long = b.module.types.vector_len(ty)? as usize > LANES && b.has_op(op, &[ty]);
        let size = b.module.types.store_size(b.module.types.scalar(ty));
        is_long.then(|| self.alignment(b, at, size))
    }

    pub fn coordinates(&self, b: &mut Builder<'_, '_>, at: &Offset) -> [Value; 2] {
        let bytes = at.emit(b);
        match self.element {
            Some(element) => [element, bytes],
            None => [bytes, b.module.undef(Type::I32)],
        }
    }

    fn load(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type, count: usize) -> Lanes {
        let size = b.module.types.store_size(ty);
        if size == 8 && !b.has_op(OpCode::RawBufferLoad, &[ty]) {
            let words = self.load(b, at, Type::I32, 2 * count);
            return words.chunks(2).map(|pair| join_words(b, pair[0], pair[1], ty)).collect();
        }
        let mut lanes = Lanes::new();
        for first in (0..count).step_by(LANES) {
            let count = LANES.min(count - first);
            let [index, offset] = self.coordinates(b, &at.plus(first as u64 * size));
            let args = [self.handle, index, offset, mask(b, count), self.alignment(b, at, size)];
            let result = if b.has_op(OpCode::RawBufferLoad, &[ty]) {
                b.op(OpCode::RawBufferLoad, &[ty], &args)
            } else {
                b.op(OpCode::BufferLoad, &[ty], &args[..3])
            };
            self.results.push(result);
            lanes.extend((0..count).map(|lane| b.field(result, lane as u32, ty)));
        }
        lanes
    }

    fn store(&self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type, lanes: &[Value]) {
        let size = b.module.types.store_size(ty);
        if size == 8 && !b.has_op(OpCode::RawBufferStore, &[ty]) {
            let words: Lanes = lanes.iter().flat_map(|&lane| split_words(b, lane)).collect();
            return self.store(b, at, Type::I32, &words);
        }
        for (first, lanes) in (0..).step_by(LANES).zip(lanes.chunks(LANES)) {
            // A mask names exactly the defined values, and has no gaps.
            let Some(last) = lanes.iter().rposition(|&lane| !b.module.is_undefined(lane)) else {
                continue;
            };
            let [x, y, z, w] = std::array::from_fn(|index| match lanes[..=last].get(index) {
                Some(&lane) if b.module.is_undefined(lane) => b.module.zero(ty),
                Some(&lane) => lane,
                None => b.module.undef(ty),
            });
            let [index, offset] = self.coordinates(b, &at.plus(first * size));
            let args = [
                self.handle,
                index,
                offset,
                x,
                y,
                z,
                w,
                mask(b, last + 1),
                self.alignment(b, at, size),
            ];
            if b.has_op(OpCode::RawBufferStore, &[ty]) {
                b.op(OpCode::RawBufferStore, &[ty], &args);
            } else {
                b.op(OpCode::BufferStore, &[ty], &args[..8]);
            }
        }
    }
}

/// The mask of the first `count` lanes.
pub(super) fn mask(b: &mut Builder<'_, '_>, count: usize) -> Value {
    b.module.int(Type::I8, (1 << count) - 1)
}

fn is_byte(b: &Builder<'_, '_>, ty: Type) -> bool {
    b.module.types.store_size(b.module.types.scalar(ty)) == 1
}

impl Storage for RawBuffer {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        Ok(if is_byte(b, ty) { cells::read(b, self, at, ty) } else { self.load(b, at, ty, 1)[0] })
    }

    fn write(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        match b.type_of(value) {
            ty if is_byte(b, ty) => cells::write(b, self, at, value),
            ty => self.store(b, at, ty, &[value]),
        }
        Ok(())
    }

    fn read_run(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        if is_byte(b, ty) {
            return self.read_lanes(b, at, ty);
        }
        if let Some(align) = self.long_vector(b, OpCode::RawBufferVectorLoad, at, ty) {
            let [index, offset] = self.coordinates(b, at);
            let result =
                b.op(OpCode::RawBufferVectorLoad, &[ty], &[self.handle, index, offset, align]);
            self.results.push(result);
            return Ok(b.field(result, 0, ty));
        }
        let count = b.module.types.vector_len(ty).unwrap_or(1);
        let lanes = self.load(b, at, b.module.types.scalar(ty), count as usize);
        Ok(from_lanes(b, ty, &lanes))
    }

    fn write_run(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        let ty = b.type_of(value);
        if is_byte(b, ty) {
            return self.write_lanes(b, at, value);
        }
        if let Some(align) = self.long_vector(b, OpCode::RawBufferVectorStore, at, ty) {
            let [index, offset] = self.coordinates(b, at);
            b.op(OpCode::RawBufferVectorStore, &[ty], &[self.handle, index, offset, value, align]);
        } else {
            let lanes = to_lanes(b, value);
            self.store(b, at, b.module.types.scalar(ty), &lanes);
        }
        Ok(())
    }
}

/// Single bytes are parts of words.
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
        let at = self.coordinates(b, &index.clone().times(4));
        atomics::binary(b, AtomicBinOpCode::And, self.handle, at, keep);
        atomics::binary(b, AtomicBinOpCode::Or, self.handle, at, bits);
    }
}
