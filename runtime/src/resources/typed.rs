//! Reads and writes an element of a typed buffer.
//!
//! The hardware converts whole elements, so a store of part of one first loads the rest. A 64-bit
//! component is two 32-bit ones.

use smallvec::SmallVec;

use super::raw::{LANES, mask};
use crate::OpCode;
use crate::ir::{Type, Value};
use crate::memory::Offset;
use crate::memory::access::{Lanes, Storage, lanes_of, to_lanes};
use crate::memory::cells::{self, Cells, choose, is_at};
use crate::pass::{Builder, Refusal, Result};

pub(super) struct TypedElement {
    handle: Value,
    index: Value,
    lane: Type,
    count: u64,
    loaded: Option<Value>,
    written: [Option<Value>; LANES],
}

impl TypedElement {
    pub fn new(b: &Builder<'_, '_>, handle: Value, index: Value, ty: Type) -> Result<Self> {
        let types = &b.module.types;
        let lane =
            if types.store_size(types.scalar(ty)) == 8 { Type::I32 } else { types.scalar(ty) };
        let count = types.store_size(ty) / types.store_size(lane).max(1);
        if !matches!(lane, Type::I16 | Type::I32 | Type::F16 | Type::F32) || count > LANES as u64 {
            return Err(Refusal::new(format!(
                "`{}` cannot be the element of a typed buffer",
                types.spelling(ty)
            )));
        }
        Ok(Self { handle, index, lane, count, loaded: None, written: [None; LANES] })
    }

    /// What the load returned, if there was one.
    pub fn results(&self) -> Lanes {
        self.loaded.into_iter().collect()
    }

    fn lane(&mut self, b: &mut Builder<'_, '_>, lane: u64) -> Value {
        self.written[lane as usize].unwrap_or_else(|| {
            let loaded = *self.loaded.get_or_insert_with(|| {
                let unused = b.module.undef(Type::I32);
                b.op(OpCode::BufferLoad, &[self.lane], &[self.handle, self.index, unused])
            });
            b.field(loaded, lane as u32, self.lane)
        })
    }

    /// Stores the element, if any of it was written. A store must fill all four lanes.
    pub fn write_back(mut self, b: &mut Builder<'_, '_>) {
        if self.written.iter().all(Option::is_none) {
            return;
        }
        let lanes: Lanes = (0..self.count).map(|lane| self.lane(b, lane)).collect();
        let [x, y, z, w] = std::array::from_fn(|lane| *lanes.get(lane).unwrap_or(&lanes[0]));
        let args = [self.handle, self.index, b.module.undef(Type::I32), x, y, z, w, mask(b, LANES)];
        b.op(OpCode::BufferStore, &[self.lane], &args);
    }
}

impl Cells for TypedElement {
    fn cell(&self) -> Type {
        self.lane
    }

    fn get(&mut self, b: &mut Builder<'_, '_>, index: &Offset) -> Value {
        let lanes: SmallVec<[_; LANES]> =
            index.candidates(self.count).map(|lane| (lane, self.lane(b, lane))).collect();
        choose(b, index, &lanes).unwrap_or_else(|| b.module.zero(self.lane))
    }

    fn set(&mut self, b: &mut Builder<'_, '_>, index: &Offset, value: Value) {
        for lane in index.candidates(self.count) {
            let mut new =
                if b.module.is_undefined(value) { b.module.zero(self.lane) } else { value };
            if index.as_fixed().is_none() {
                let (is_here, old) = (is_at(b, index, lane), self.lane(b, lane));
                new = b.select(is_here, new, old);
            }
            self.written[lane as usize] = Some(new);
        }
    }
}

impl Storage for TypedElement {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        Ok(cells::read(b, self, at, ty))
    }

    fn write(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        cells::write(b, self, at, value);
        Ok(())
    }

    /// An undefined lane is written too, which spares a load of the element.
    fn write_run(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        let offsets = lanes_of(&b.module.types, b.type_of(value));
        let lanes = to_lanes(b, value);
        offsets.zip(lanes).try_for_each(|((offset, _), lane)| self.write(b, &at.plus(offset), lane))
    }
}
