//! A short way to the commonest resource: a structured buffer of scalars or vectors.

use super::{Access, Error, FunctionBuilder, ModuleBuilder, Place, Registers, Resource};
use super::{ResourceType, Value};
use crate::sema::{Element, Type};

/// A structured buffer of scalars or vectors.
#[derive(Clone, Copy, Debug)]
pub struct Buffer(Resource);

impl From<Buffer> for Resource {
    fn from(buffer: Buffer) -> Self {
        buffer.0
    }
}

impl ModuleBuilder<'_> {
    /// Declares a structured buffer, bound at this register and space.
    ///
    /// # Errors
    ///
    /// If the element is `bool`, or a type that the target lacks.
    pub fn structured_buffer(
        &mut self,
        name: &str,
        element: impl Into<Type>,
        access: Access,
        register: u32,
        space: u32,
    ) -> Result<Buffer, Error> {
        let element = element.into();
        if element.element() == Element::Bool {
            return Err(Error::new("a buffer cannot hold `bool`; store a `uint`"));
        }
        let ty = ResourceType::StructuredBuffer(access, element.into());
        self.resource(name, ty, Registers::single(register, space)).map(Buffer)
    }
}

impl FunctionBuilder<'_, '_> {
    /// Reads an element of a buffer.
    ///
    /// # Errors
    ///
    /// If the index is not an `int` or a `uint`, or the buffer is another module's.
    pub fn load(&mut self, buffer: Buffer, index: impl Into<Value>) -> Result<Value, Error> {
        let place = self.buffer_element(buffer, index.into())?;
        self.read(place)
    }

    /// Writes an element of a buffer.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load), or if the buffer is read-only or holds another type.
    pub fn store(
        &mut self,
        buffer: Buffer,
        index: impl Into<Value>,
        value: impl Into<Value>,
    ) -> Result<(), Error> {
        let place = self.buffer_element(buffer, index.into())?;
        self.write(place, value)
    }

    fn buffer_element(&mut self, buffer: Buffer, index: Value) -> Result<Place, Error> {
        let handle = self.handle(buffer.0)?;
        self.resource_element(handle, index)
    }
}
