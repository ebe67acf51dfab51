//! Between the IR's types and the table's.

use dxtab_table::Table;
use dxtab_table::model::{Scalar, Ty};

use super::Error;
use crate::ir::{FloatKind, Type, TypeData, Types};

fn table_scalar(types: &Types<'_>, ty: Type) -> Option<Scalar> {
    match types[ty] {
        TypeData::Int(bits @ ..=64) => Some(Scalar::Int(bits as u8)),
        TypeData::Float(FloatKind::Half) => Some(Scalar::F16),
        TypeData::Float(FloatKind::Float) => Some(Scalar::F32),
        TypeData::Float(FloatKind::Double) => Some(Scalar::F64),
        _ => None,
    }
}

pub(crate) fn table_type(types: &Types<'_>, ty: Type) -> Ty {
    match (&types[ty], table_scalar(types, types.scalar(ty))) {
        (TypeData::Vector { len, .. }, Some(lane)) => Ty::Vector(lane, *len as u16),
        (_, Some(scalar)) => Ty::Scalar(scalar),
        (TypeData::Void, _) => Ty::Void,
        (TypeData::Ptr(space), _) => Ty::Pointer(*space),
        (TypeData::Struct { name: Some(name), .. } | TypeData::Opaque(name), _) => {
            Ty::Named(name.to_string())
        }
        (TypeData::Struct { fields, packed: false, .. }, _) => {
            Ty::Tuple(fields.iter().map(|&field| table_type(types, field)).collect())
        }
        _ => Ty::Other(types.spelling(ty).into()),
    }
}

/// Like [`table_type`], but a type that the table knows as a handle's is a resource.
pub(crate) fn operand_type(types: &Types<'_>, table: &Table, ty: Type) -> Result<Ty, Error> {
    match &types[ty] {
        TypeData::Target { name, types: arguments, ints } if table.handle_type(name).is_some() => {
            let arguments: Vec<_> = arguments.iter().map(|&ty| table_type(types, ty)).collect();
            table.resource_facts(name, &arguments, ints).map(Ty::Resource)
        }
        _ => Ok(table_type(types, ty)),
    }
}

pub(crate) fn ir_scalar(types: &mut Types<'_>, scalar: Scalar) -> Type {
    match scalar {
        Scalar::Int(bits) => types.int(bits.into()),
        Scalar::F16 => Type::F16,
        Scalar::F32 => Type::F32,
        Scalar::Float(_) => Type::F64,
    }
}

/// Adds the table's structs to the module as they are needed. `None` for a type that neither
/// the table nor the module defines.
pub(crate) fn ir_type(types: &mut Types<'_>, table: &Table, ty: &Ty) -> Option<Type> {
    Some(match ty {
        Ty::Void => Type::VOID,
        Ty::Scalar(scalar) => ir_scalar(types, *scalar),
        Ty::Vector(scalar, lanes) => {
            let lane = ir_scalar(types, *scalar);
            types.vector(lane, (*lanes).into())
        }
        Ty::Tuple(fields) => {
            let fields = ir_types(types, table, fields)?;
            types.structure(&fields)
        }
        Ty::Named(name) => {
            let Some(fields) = table.struct_fields(name) else { return types.find_named(name) };
            let fields = ir_types(types, table, &fields)?;
            types.named_struct(name, &fields, false)
        }
        Ty::Pointer(space) => types.ptr(*space),
        Ty::Udt(_) => Type::PTR,
        Ty::Resource(_) | Ty::Other(_) => return None,
    })
}

pub(crate) fn ir_types(types: &mut Types<'_>, table: &Table, list: &[Ty]) -> Option<Vec<Type>> {
    list.iter().map(|ty| ir_type(types, table, ty)).collect()
}
