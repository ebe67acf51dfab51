//! The structs that one stage hands to another: a ray's payload and attributes, and a mesh's
//! payload.

use dxtab_table::model::Ty;

use super::entry::Interface;
use super::types::Definition;
use super::{DataType, Error, FunctionBuilder, ModuleBuilder, Place, Value};
use crate::ir::{self, Attribute, AttributeValue, CastOp};
use crate::pass::table_types::table_type;
use crate::{OpCode, Stage};

impl<'t> ModuleBuilder<'t> {
    /// Adds a shader of ray tracing that is given structs: its payload, and for a hit also the
    /// attributes. `body` gets their places.
    ///
    /// An op that sends such a struct, as `trace_ray` does, takes the
    /// [`address`](FunctionBuilder::address) of a variable.
    ///
    /// # Errors
    ///
    /// If a type is not a struct, or as for [`shader`](Self::shader).
    pub fn ray_shader(
        &mut self,
        name: &str,
        stage: Stage,
        structs: &[DataType],
        body: impl FnOnce(&mut FunctionBuilder<'_, 't>, &[Place]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.check_stage(stage)?;
        let mut pointers = Vec::new();
        let mut attributes = Vec::new();
        for &ty in structs {
            self.struct_overload(ty)?;
            pointers.push(self.pointer_type(ty)?);
            let value = AttributeValue::Type(self.stored_type(ty)?);
            let by_reference = Attribute { name: "byref".into(), value };
            attributes.push(self.module.attributes.list(&[by_reference]));
        }
        let function =
            self.define(name, Some(Interface::new(stage)), &pointers, None, |f, args| {
                let places = args.iter().map(|&pointer| f.dereference(pointer));
                let places: Vec<Place> = places.collect::<Result<_, _>>()?;
                body(f, &places)?;
                Ok(None)
            })?;
        self.module[function.global].attrs.params = attributes;
        Ok(())
    }

    /// The overload of an op that takes or gives a pointer to this struct.
    fn struct_overload(&mut self, ty: DataType) -> Result<Ty, Error> {
        let stored = self.stored_type(ty)?;
        match table_type(&self.module.types, stored) {
            Ty::Named(name) => Ok(Ty::Udt(name)),
            _ => Err(Error::new(format!("a payload is a struct, not `{}`", self.describe(ty)))),
        }
    }
}

impl FunctionBuilder<'_, '_> {
    /// The read-only place of what the amplification shader gave to `dispatch_mesh`.
    ///
    /// # Errors
    ///
    /// If the function is not a mesh shader, or the type is not a struct.
    pub fn mesh_payload(&mut self, ty: DataType) -> Result<Place, Error> {
        let overload = self.parent.struct_overload(ty)?;
        let op = self.parent.op(OpCode::GetMeshPayload.into())?;
        let address = self.emit_op(op, &[], &[overload])?;
        self.record_payload_size(ty)?;
        Ok(Place { is_writable: false, ..self.place(ty, address) })
    }

    /// The overload that an operand chooses, if it is a pointer.
    pub(super) fn pointer_overload(&mut self, operand: Value) -> Result<Option<Ty>, Error> {
        match self.pointee(operand) {
            Some(pointee) => self.parent.struct_overload(pointee).map(Some),
            None => Ok(None),
        }
    }

    /// The pointer in IR, in the address space of the variable that it points at.
    pub(super) fn payload_operand(&mut self, pointer: Value) -> Result<ir::Value, Error> {
        let Some(pointee) = self.pointee(pointer) else {
            return Err(Error::new("a payload is given by its address"));
        };
        self.record_payload_size(pointee)?;
        let pointer = self.operand(pointer)?;
        Ok(match pointer.as_inst() {
            Some(cast) if self.body[cast].op == ir::Op::Cast(CastOp::AddrSpaceCast) => {
                self.body.operand(cast, 0)
            }
            _ => pointer,
        })
    }

    fn pointee(&self, pointer: Value) -> Option<DataType> {
        match self.parent.definition(pointer.data_type()?)? {
            &Definition::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    /// A mesh shader and an amplification shader state the size of their payload.
    fn record_payload_size(&mut self, ty: DataType) -> Result<(), Error> {
        let stored = self.parent.stored_type(ty)?;
        let bytes = self.parent.module.types.size(stored);
        if let Some(interface) = &mut self.interface {
            interface.payload_bytes = bytes.try_into().unwrap_or(u32::MAX);
        }
        Ok(())
    }
}
