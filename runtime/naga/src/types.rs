//! From naga's types to the builder's.

use dxtab_runtime::builder::DataType;
use dxtab_runtime::sema::{Element, Type};
use naga::proc::IndexableLength;
use naga::{ArraySize, Handle, Scalar, ScalarKind, TypeInner};

use crate::error::{Error, Result, unsupported};
use crate::translator::Translator;

pub(crate) fn element(scalar: Scalar) -> Result<Element> {
    Ok(match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) => Element::Bool,
        (ScalarKind::Sint, 2) => Element::Int16,
        (ScalarKind::Sint, 4) => Element::Int,
        (ScalarKind::Sint, 8) => Element::Int64,
        (ScalarKind::Uint, 2) => Element::UInt16,
        (ScalarKind::Uint, 4) => Element::UInt,
        (ScalarKind::Uint, 8) => Element::UInt64,
        (ScalarKind::Float, 2) => Element::Half,
        (ScalarKind::Float, 4) => Element::Float,
        (ScalarKind::Float, 8) => Element::Double,
        _ => return unsupported(format!("the scalar type {scalar:?}")),
    })
}

/// The type of a scalar, an atomic or a vector.
pub(crate) fn numeric(inner: &TypeInner) -> Result<Type> {
    match *inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => Ok(element(scalar)?.into()),
        TypeInner::Vector { size, scalar } => Ok(element(scalar)?.vector(size as u16)),
        _ => unsupported(format!("a value of the type {inner:?} at this place")),
    }
}

impl Translator<'_, '_, '_> {
    pub fn data_type(&mut self, ty: Handle<naga::Type>) -> Result<DataType> {
        if let Some(known) = self.types[ty.index()] {
            return Ok(known);
        }
        let data_type = self.nested(|this| this.data_type_of(this.inner(ty)))?;
        self.types[ty.index()] = Some(data_type);
        Ok(data_type)
    }

    pub fn data_type_of(&mut self, inner: &TypeInner) -> Result<DataType> {
        Ok(match *inner {
            TypeInner::Matrix { columns, rows, scalar } => {
                self.f.module().matrix_type(element(scalar)?, columns.into(), rows.into())?
            }
            TypeInner::Array { base, size, .. } => {
                let element = self.data_type(base)?;
                let Some(len) = self.length(size)? else {
                    return unsupported("a value that is an array without a size");
                };
                self.f.module().array_type(element, len)?
            }
            TypeInner::Struct { ref members, .. } => {
                let fields = members.iter().map(|member| self.data_type(member.ty));
                let fields: Vec<DataType> = fields.collect::<Result<_>>()?;
                self.f.module().struct_type(&fields)?
            }
            _ => numeric(inner)?.into(),
        })
    }

    /// `None` if only the buffer's size says how long the array is.
    pub fn length(&self, size: ArraySize) -> Result<Option<u32>> {
        match size.resolve(self.shader.module.to_ctx()) {
            Ok(IndexableLength::Known(len)) => Ok(Some(len)),
            Ok(IndexableLength::Dynamic) => Ok(None),
            Err(_) => Err(Error::Override),
        }
    }

    /// How many members a value has, if that is known.
    pub fn member_count(&self, inner: &TypeInner) -> Result<Option<u32>> {
        match *inner {
            TypeInner::Vector { size, .. } | TypeInner::Matrix { columns: size, .. } => {
                Ok(Some(size.into()))
            }
            TypeInner::Array { size, .. } => self.length(size),
            TypeInner::Struct { ref members, .. } => Ok(Some(members.len() as u32)),
            _ => Ok(None),
        }
    }
}
