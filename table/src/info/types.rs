//! The types of an op's function, as LLVM has them.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;

use crate::Table;
use crate::model::{self, Elem, Precision, Ty};

/// An integer or a float, with its width in bits. As in LLVM, an integer has no sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// `iN`
    Int(u8),
    /// `half`, `float` or `double`
    Float(u8),
}

/// A type in LLVM's IR. It prints as DXIL's text spells it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IrType {
    /// No value.
    Void,
    /// One number.
    Scalar(Scalar),
    /// A vector with this many lanes.
    Vector(Scalar, u16),
    /// A named struct, without the `%`. [`Table::fields_of`] has the fields of the table's own.
    Struct(String),
    /// A pointer to this type, in this address space.
    Pointer(Box<IrType>, u32),
}

impl Scalar {
    pub(super) fn from_model(scalar: model::Scalar) -> Self {
        match scalar {
            model::Scalar::Int(bits) => Self::Int(bits),
            model::Scalar::Float(bits) => Self::Float(bits),
        }
    }

    /// `None` for a width that tables do not have.
    fn to_model(self) -> Option<model::Scalar> {
        match self {
            Self::Int(bits @ 1..=64) => Some(model::Scalar::Int(bits)),
            Self::Float(bits @ (16 | 32 | 64)) => Some(model::Scalar::Float(bits)),
            _ => None,
        }
    }
}

impl IrType {
    /// `i32`
    pub const I32: Self = Self::Scalar(Scalar::Int(32));
    /// `float`
    pub const F32: Self = Self::Scalar(Scalar::Float(32));

    /// The type as the choice for a type variable.
    pub(super) fn to_choice(&self) -> Ty {
        let choice = match self {
            Self::Scalar(scalar) => scalar.to_model().map(Ty::Scalar),
            Self::Vector(scalar, lanes @ 1..) => scalar.to_model().map(|it| Ty::Vector(it, *lanes)),
            Self::Struct(name) => Some(Ty::Named(name.clone())),
            Self::Pointer(pointee, 0) if let Self::Struct(name) = &**pointee => {
                Some(Ty::Udt(name.clone()))
            }
            _ => None,
        };
        choice.unwrap_or_else(|| Ty::Other(alloc::format!("{self}")))
    }

    pub(super) fn from_model(ty: &Ty) -> Option<Self> {
        Some(match ty {
            Ty::Void => Self::Void,
            Ty::Scalar(scalar) => Self::Scalar(Scalar::from_model(*scalar)),
            Ty::Vector(scalar, lanes) => Self::Vector(Scalar::from_model(*scalar), *lanes),
            Ty::Named(name) => Self::Struct(name.clone()),
            Ty::Udt(name) => Self::Pointer(Box::new(Self::Struct(name.clone())), 0),
            _ => return None,
        })
    }

    /// The type of an operand or a field, for an overload.
    pub(super) fn of_slot(
        table: &Table,
        ty: model::Type,
        overload: &[Ty],
        native_16_bit: bool,
    ) -> Option<Self> {
        let chosen = |var: u8| Self::from_model(overload.get(usize::from(var))?);
        match ty {
            model::Type::Var(var) => chosen(var),
            model::Type::Pointer(pointee, space) => {
                let pointee = match pointee {
                    Elem::Scalar(scalar) => Self::Scalar(Scalar::from_model(scalar)),
                    Elem::Var(var) => chosen(var)?,
                };
                Some(Self::Pointer(Box::new(pointee), space.into()))
            }
            _ => Self::from_model(&table.instantiate(ty, overload, precision(native_16_bit))?),
        }
    }
}

pub(super) fn precision(native_16_bit: bool) -> Precision {
    if native_16_bit { Precision::Native } else { Precision::Minimum }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(16) => f.write_str("half"),
            Self::Float(32) => f.write_str("float"),
            Self::Float(64) => f.write_str("double"),
            Self::Float(bits) => write!(f, "f{bits}"),
        }
    }
}

impl fmt::Display for IrType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Scalar(scalar) => write!(f, "{scalar}"),
            Self::Vector(scalar, lanes) => write!(f, "<{lanes} x {scalar}>"),
            Self::Struct(name) => write!(f, "%{name}"),
            Self::Pointer(pointee, 0) => write!(f, "{pointee}*"),
            Self::Pointer(pointee, space) => write!(f, "{pointee} addrspace({space})*"),
        }
    }
}
