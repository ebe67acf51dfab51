//! Indexing, loads and stores. A buffer's contents are at the offsets that WGSL gives them.

use std::borrow::Cow;

use dxtab_runtime::builder::{Place, Uniformity, Value};
use dxtab_runtime::sema::Element;
use naga::proc::Alignment;
use naga::{Expression, Handle, TypeInner};

use crate::error::{Result, unsupported};
use crate::operand::{BufferPointer, Operand};
use crate::shorthand::{Shorthand, min};
use crate::translator::Translator;
use crate::types::numeric;

/// The bytes from one element, column or lane to the next.
fn stride(inner: &TypeInner) -> Result<u32> {
    match *inner {
        TypeInner::Array { stride, .. } => Ok(stride),
        TypeInner::Matrix { rows, scalar, .. } => {
            Ok(Alignment::from(rows) * u32::from(scalar.width))
        }
        TypeInner::Vector { scalar, .. } => Ok(scalar.width.into()),
        _ => unsupported(format!("an index into the type {inner:?}")),
    }
}

fn member_offset(inner: &TypeInner, index: u32) -> Result<u32> {
    match inner {
        TypeInner::Struct { members, .. } => Ok(members[index as usize].offset),
        _ => Ok(stride(inner)?.wrapping_mul(index)),
    }
}

fn is_composite(inner: &TypeInner) -> bool {
    matches!(inner, TypeInner::Array { .. } | TypeInner::Matrix { .. } | TypeInner::Struct { .. })
}

impl<'s> Translator<'_, '_, 's> {
    /// The type that a pointer points at, or the type of a value.
    fn indexed_type(&self, base: Handle<Expression>) -> Cow<'s, TypeInner> {
        match *self.type_of(base) {
            TypeInner::Pointer { base, .. } => Cow::Borrowed(self.inner(base)),
            TypeInner::ValuePointer { size: Some(size), scalar, .. } => {
                Cow::Owned(TypeInner::Vector { size, scalar })
            }
            TypeInner::ValuePointer { size: None, scalar, .. } => {
                Cow::Owned(TypeInner::Scalar(scalar))
            }
            ref value => Cow::Borrowed(value),
        }
    }

    fn member_type(&self, composite: &TypeInner, index: u32) -> Result<Cow<'s, TypeInner>> {
        Ok(match *composite {
            TypeInner::Array { base, .. } => Cow::Borrowed(self.inner(base)),
            TypeInner::Struct { ref members, .. } => {
                Cow::Borrowed(self.inner(members[index as usize].ty))
            }
            TypeInner::Matrix { rows, scalar, .. } => {
                Cow::Owned(TypeInner::Vector { size: rows, scalar })
            }
            _ => return unsupported(format!("a member of the type {composite:?}")),
        })
    }

    /// `base[index]` with an index that is computed.
    pub fn access(
        &mut self,
        base: Handle<Expression>,
        index: Handle<Expression>,
    ) -> Result<Operand> {
        let is_uniform = self.frame.info[index].uniformity.non_uniform_result.is_none();
        let inner = self.indexed_type(base);
        let index = self.value(index)?;
        let index = self.f.convert(index, Element::UInt)?;
        Ok(match self.operand(base)? {
            Operand::Value(whole) => {
                let index = self.clamp_index(index, &inner)?;
                Operand::Value(self.f.index(whole, index)?)
            }
            Operand::Place(place) => {
                let index = self.clamp_index(index, &inner)?;
                Operand::Place(self.f.element(place, index)?)
            }
            Operand::Buffer(mut pointer) => {
                let index = if pointer.restricts_indexing {
                    self.clamp_index(index, &inner)?
                } else {
                    index
                };
                pointer.indices.push((index, stride(&inner)?));
                Operand::Buffer(pointer)
            }
            Operand::BindingArray(array) => {
                let uniformity =
                    if is_uniform { Uniformity::Uniform } else { Uniformity::NonUniform };
                self.binding_at(array, index, uniformity)?
            }
            Operand::RayQuery(_) => return unsupported("an index into a ray query"),
        })
    }

    /// Clamps an index to the last member, if the options ask for that.
    fn clamp_index(&mut self, index: Value, indexed: &TypeInner) -> Result<Value> {
        match self.member_count(indexed)? {
            Some(count) if self.shader.options.restrict_indexing => {
                Ok(min(self.f, index, count - 1)?)
            }
            _ => Ok(index),
        }
    }

    /// `base.member`, or `base[index]` with a constant.
    pub fn access_member(&mut self, base: Handle<Expression>, index: u32) -> Result<Operand> {
        Ok(match self.operand(base)? {
            Operand::Value(whole) => Operand::Value(self.f.member(whole, index)?),
            Operand::Place(place) => Operand::Place(self.f.field(place, index)?),
            Operand::Buffer(pointer) => {
                Operand::Buffer(pointer.offset_by(member_offset(&self.indexed_type(base), index)?))
            }
            Operand::BindingArray(array) => {
                self.binding_at(array, index.into(), Uniformity::Uniform)?
            }
            Operand::RayQuery(_) => return unsupported("a member of a ray query"),
        })
    }

    pub fn load(&mut self, pointer: Handle<Expression>) -> Result<Value> {
        match self.operand(pointer)? {
            Operand::Buffer(start) => self.load_from_buffer(&start, &self.indexed_type(pointer)),
            _ => {
                let place = self.place_of(pointer)?;
                Ok(self.f.read(place)?)
            }
        }
    }

    pub fn store(&mut self, pointer: Handle<Expression>, value: Value) -> Result<()> {
        match self.operand(pointer)? {
            Operand::Buffer(start) => {
                self.store_to_buffer(&start, &self.indexed_type(pointer), value)
            }
            _ => {
                let place = self.place_of(pointer)?;
                Ok(self.f.write(place, value)?)
            }
        }
    }

    /// The place that a pointer points at. In a buffer it must hold a scalar or a vector.
    pub fn place_of(&mut self, pointer: Handle<Expression>) -> Result<Place> {
        match self.operand(pointer)? {
            Operand::Place(place) => Ok(place),
            Operand::Buffer(start) => self.place_in_buffer(&start, &self.indexed_type(pointer)),
            _ => unsupported("a load or store of a whole ray query or array of bindings"),
        }
    }

    fn place_in_buffer(&mut self, pointer: &BufferPointer, inner: &TypeInner) -> Result<Place> {
        self.count_step()?;
        let mut place = self.f.resource_bytes(pointer.handle, pointer.offset, numeric(inner)?)?;
        for &(index, stride) in &pointer.indices {
            place = self.f.advance(place, index, stride)?;
        }
        Ok(place)
    }

    fn load_from_buffer(&mut self, pointer: &BufferPointer, inner: &TypeInner) -> Result<Value> {
        if !is_composite(inner) {
            let place = self.place_in_buffer(pointer, inner)?;
            return Ok(self.f.read(place)?);
        }
        let ty = self.data_type_of(inner)?;
        let mut members = Vec::new();
        for index in 0..self.member_count(inner)?.unwrap_or(0) {
            let member = pointer.offset_by(member_offset(inner, index)?);
            members.push(self.load_from_buffer(&member, &*self.member_type(inner, index)?)?);
        }
        Ok(self.f.compose(ty, &members)?)
    }

    fn store_to_buffer(
        &mut self,
        pointer: &BufferPointer,
        inner: &TypeInner,
        value: Value,
    ) -> Result<()> {
        if !is_composite(inner) {
            let place = self.place_in_buffer(pointer, inner)?;
            return Ok(self.f.write(place, value)?);
        }
        for index in 0..self.member_count(inner)?.unwrap_or(0) {
            let member = pointer.offset_by(member_offset(inner, index)?);
            let value = self.f.member(value, index)?;
            self.store_to_buffer(&member, &*self.member_type(inner, index)?, value)?;
        }
        Ok(())
    }

    /// How many elements fit between the start of an array and the end of its buffer.
    pub fn array_length(&mut self, array: Handle<Expression>) -> Result<Value> {
        let Operand::Buffer(pointer) = self.operand(array)? else {
            return unsupported("the length of an array outside a buffer");
        };
        let dimensions = self.f.ops().get_dimensions(pointer.handle, Value::UNUSED)?;
        let bytes = self.f.member(dimensions, 0)?;
        let bytes = self.f.convert(bytes, Element::UInt)?;
        let room = self.f.sub(bytes, pointer.offset)?;
        Ok(self.f.div(room, stride(&self.indexed_type(array))?)?)
    }
}
