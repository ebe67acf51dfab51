//! Structured buffers, which a shader reads its input from and writes its output to. They are
//! built from the intrinsics that clang uses, so lowering treats both alike.

use super::flow::numeric;
use super::{Error, FunctionBuilder, ModuleBuilder, Owner, Value};
use crate::ir::{self, ConstData, Global, GlobalData, GlobalKind, Linkage, TypeData};
use crate::sema::{Element, Type};

/// What a shader may do with a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// A `StructuredBuffer`, in a `t` register.
    Read,
    /// A `RWStructuredBuffer`, in a `u` register.
    ReadWrite,
}

/// A structured buffer of scalars or vectors.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    owner: Owner,
    /// The string that holds its name.
    name: Global,
    element: Type,
    access: Access,
    register: u32,
    space: u32,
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
        self.source_type(element)?;
        let bytes: Vec<_> = name.bytes().chain([0]).collect();
        let ty = self.module.types.array(ir::Type::I8, bytes.len() as u64);
        let init = Some(self.module.constant(ty, ConstData::Bytes(bytes.into())));
        let mut string = GlobalData::new(".str", ty, GlobalKind::Variable { init, constant: true });
        string.linkage = Linkage::Private;
        Ok(Buffer {
            owner: self.owner,
            name: self.module.add_global(string),
            element,
            access,
            register,
            space,
        })
    }
}

impl FunctionBuilder<'_, '_> {
    /// Reads an element of a buffer.
    ///
    /// # Errors
    ///
    /// If the index is not an `int` or a `uint`, or the buffer is another module's.
    pub fn load(&mut self, buffer: Buffer, index: impl Into<Value>) -> Result<Value, Error> {
        let (address, ty) =
            (self.address(buffer, index.into())?, self.parent.source_type(buffer.element)?);
        let value = self.cursor().load(ty, address, ir::Access::default());
        Ok(self.result(Some(buffer.element), value))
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
        if buffer.access == Access::Read {
            return Err(Error::new("the buffer is read-only"));
        }
        let value = self.expect(value.into(), buffer.element, "the stored value")?;
        let address = self.address(buffer, index.into())?;
        self.cursor().store(value, address, ir::Access::default());
        Ok(())
    }

    fn address(&mut self, buffer: Buffer, index: Value) -> Result<ir::Value, Error> {
        if buffer.owner != self.parent.owner {
            return Err(Error::new("the buffer belongs to another module"));
        }
        let word = if numeric(index)?.element().is_signed() { Element::Int } else { Element::UInt };
        let index = self.expect(index, word.into(), "the index")?;
        let writes = u32::from(buffer.access == Access::ReadWrite);
        let suffix = format!("tdx.RawBuffer_{}_{writes}_0t", buffer.element.in_ir().suffix());
        let types = [self.parent.source_type(buffer.element)?].into();
        let handle_type =
            TypeData::Target { name: "dx.RawBuffer".into(), types, ints: [writes, 0].into() };
        let handle_type = self.parent.module.types.intern(handle_type);

        let handle = self.handle(buffer, handle_type, &suffix);
        let name = format!("llvm.dx.resource.getpointer.p0.{suffix}");
        let function = self.parent.declaration(name, ir::Type::PTR, &[handle_type, ir::Type::I32]);
        Ok(self.cursor().call(function, &[handle, index]))
    }

    /// The buffer's handle, which is made once, at the start of the function.
    fn handle(&mut self, buffer: Buffer, ty: ir::Type, suffix: &str) -> ir::Value {
        if let Some(&handle) = self.handles.get(&buffer.name) {
            return handle;
        }
        let (word, name) = (ir::Type::I32, format!("llvm.dx.resource.handlefrombinding.{suffix}"));
        let function = self.parent.declaration(name, ty, &[word, word, word, word, ir::Type::PTR]);
        let mut cursor = self.prologue();
        let [space, register, count, index] =
            [buffer.space, buffer.register, 1, 0].map(|n| cursor.i32(n));
        let name = cursor.module.address_of(buffer.name);
        let handle = cursor.call(function, &[space, register, count, index, name]);
        self.handles.insert(buffer.name, handle);
        handle
    }
}
