//! Reads and writes an element of a typed buffer, or a texel.
//!
//! The GPU converts whole elements, so a store of part of one first loads the rest. A 64-bit
//! component is two 32-bit ones.

use dxtab_table::model::Role;
use smallvec::SmallVec;

use super::raw::{LANES, mask};
use crate::OpCode;
use crate::enums::ResourceClass;
use crate::ir::{Type, Value};
use crate::memory::Offset;
use crate::memory::access::{Lanes, Storage, lanes_of, to_lanes};
use crate::memory::cells::{self, Cells, choose, is_at};
use crate::pass::{Arguments, Builder, Error, Result};
use crate::resource::Properties;

pub(super) struct TypedElement {
    handle: Value,
    pub coordinates: Lanes,
    load_op: OpCode,
    store_op: OpCode,
    /// Whether the ops take a mip level or the index of a sample. A pointer leads to the first.
    has_level: bool,
    lane_type: Type,
    lane_count: u64,
    /// What the load returned, once there is one.
    pub loaded: Option<Value>,
    written: [Option<Value>; LANES],
}

impl TypedElement {
    /// The element of type `ty` at `position`, which is an `i32` or a vector of them.
    pub fn new(
        b: &mut Builder<'_, '_>,
        handle: Value,
        properties: Properties,
        position: Value,
        ty: Type,
    ) -> Result<Self> {
        let types = &b.module.types;
        let scalar = types.scalar(ty);
        let lane_type = if types.store_size(scalar) == 8 { Type::I32 } else { scalar };
        let lane_count = types.store_size(ty) / types.store_size(lane_type).max(1);
        let is_component = matches!(lane_type, Type::I16 | Type::I32 | Type::F16 | Type::F32);
        if !is_component || lane_count > LANES as u64 {
            let ty = types.spelling(ty);
            return Err(Error::new(format!("`{ty}` cannot be the element of a typed buffer")));
        }

        let coordinates = to_lanes(b, position);
        let kind = b.cx.table.resource_kind(properties.kind as u8);
        let kind = kind.expect("properties are made from the table's kinds");
        if coordinates.len() != usize::from(kind.coordinates) {
            return Err(Error::new(format!(
                "a `{}` takes {} coordinates, and here it has {}",
                kind.name,
                kind.coordinates,
                coordinates.len()
            )));
        }
        let (load_op, store_op) = if !kind.texture {
            (OpCode::BufferLoad, OpCode::BufferStore)
        } else if kind.multisampled {
            (OpCode::TextureLoad, OpCode::TextureStoreSample)
        } else {
            (OpCode::TextureLoad, OpCode::TextureStore)
        };
        let has_mip_levels = kind.texture && properties.class == ResourceClass::SRV;
        Ok(Self {
            handle,
            coordinates,
            load_op,
            store_op,
            has_level: has_mip_levels || kind.multisampled,
            lane_type,
            lane_count,
            loaded: None,
            written: [None; LANES],
        })
    }

    /// The operands that name the element.
    fn arguments(&self, b: &mut Builder<'_, '_>) -> Arguments {
        let arguments = Arguments::on(self.handle).with_all(Role::Coordinate, &self.coordinates);
        if self.has_level { arguments.with_optional(Role::Level, b.i32(0)) } else { arguments }
    }

    fn lane(&mut self, b: &mut Builder<'_, '_>, lane: u64) -> Value {
        if let Some(written) = self.written[lane as usize] {
            return written;
        }
        let loaded = match self.loaded {
            Some(loaded) => loaded,
            None => {
                let arguments = self.arguments(b);
                b.op_by_roles(self.load_op, &[self.lane_type], &arguments)
            }
        };
        self.loaded = Some(loaded);
        b.field(loaded, lane as u32, self.lane_type)
    }

    /// Stores the element, if any of it was written.
    pub fn write_back(mut self, b: &mut Builder<'_, '_>) {
        if self.written.iter().all(Option::is_none) {
            return;
        }
        let mut lanes: Lanes = (0..self.lane_count).map(|lane| self.lane(b, lane)).collect();
        // A store must fill all four lanes, also those that the element lacks.
        lanes.resize(LANES, lanes[0]);
        let arguments =
            self.arguments(b).with_all(Role::Value, &lanes).with(Role::Mask, mask(b, LANES));
        b.op_by_roles(self.store_op, &[self.lane_type], &arguments);
    }
}

impl Cells for TypedElement {
    fn cell(&self) -> Type {
        self.lane_type
    }

    fn get(&mut self, b: &mut Builder<'_, '_>, index: &Offset) -> Value {
        let lanes: SmallVec<[_; LANES]> =
            index.candidates(self.lane_count).map(|lane| (lane, self.lane(b, lane))).collect();
        choose(b, index, &lanes).unwrap_or_else(|| b.module.zero(self.lane_type))
    }

    fn set(&mut self, b: &mut Builder<'_, '_>, index: &Offset, mut value: Value) {
        if b.module.is_undefined(value) {
            value = b.module.zero(self.lane_type);
        }
        for lane in index.candidates(self.lane_count) {
            let mut new = value;
            if !index.is_fixed() {
                let is_this_lane = is_at(b, index, lane);
                let old = self.lane(b, lane);
                new = b.select(is_this_lane, new, old);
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
        for ((offset, _), lane) in offsets.zip(to_lanes(b, value)) {
            self.write(b, &at.plus(offset), lane)?;
        }
        Ok(())
    }
}
