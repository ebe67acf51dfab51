//! The handles that a front end holds: values, constants and variables.

use super::module::Owner;
use super::{DataType, Error};
use crate::ir;
use crate::sema::{Argument, Element, Type};

/// A constant, or the result of some code. Rust's numbers and `bool` convert into constants.
///
/// A constant has the type that Rust gives it, so `0.5` is a `double` and `0.5_f32` a `float`.
/// Where another type is needed, it takes that type if its value fits. Only `convert` wraps it
/// around.
///
/// A result can be used until the scope that made it ends.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// `None` for a struct or a handle that an op yields.
    pub(super) ty: Option<DataType>,
    pub(super) kind: ValueKind,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ValueKind {
    Int(i128),
    Float(f64),
    Result(Owner, ir::Value),
    /// What the variable at this address holds when the value is used.
    Variable(Owner, ir::Value),
    Unused,
}

impl ValueKind {
    /// False for a constant beyond the range of `element`.
    pub(super) fn fits(self, element: Element) -> bool {
        let bits = element.in_ir().bits();
        let is_in_range = |number: f64| match bits {
            16 => ir::FloatKind::Half.decode(ir::FloatKind::Half.encode(number)).is_finite(),
            32 => (number as f32).is_finite(),
            _ => true,
        };
        match self {
            Self::Int(number) if element.is_float() => is_in_range(number as f64),
            Self::Int(number) if element.is_signed() => {
                let limit = 1 << (bits - 1);
                (-limit..limit).contains(&number)
            }
            Self::Int(number) => (0..1 << bits).contains(&number),
            Self::Float(number) => !number.is_finite() || is_in_range(number),
            Self::Result(..) | Self::Variable(..) | Self::Unused => true,
        }
    }
}

impl Value {
    /// Stands for an operand that an op ignores, such as the third coordinate in a 2D texture. The
    /// validator wants exactly those undefined.
    pub const UNUSED: Self = Self { ty: None, kind: ValueKind::Unused };

    /// Its type, if it is a scalar or a vector.
    pub fn ty(self) -> Option<Type> {
        self.ty?.as_numeric()
    }

    /// Its type; `None` for a struct or a handle that an op yields.
    pub fn data_type(self) -> Option<DataType> {
        self.ty
    }

    pub(super) fn known_type(self) -> Result<DataType, Error> {
        self.ty.ok_or_else(not_numeric)
    }

    pub(super) fn is_constant(self) -> bool {
        matches!(self.kind, ValueKind::Int(_) | ValueKind::Float(_))
    }

    /// What sema knows about it.
    pub(super) fn argument(self) -> Result<Argument, Error> {
        let ty = numeric(self)?;
        Ok(match self.kind {
            ValueKind::Int(value) => Argument::constant(ty.element(), value as i64),
            ValueKind::Float(_) => Argument::constant(ty.element(), 0),
            ValueKind::Result(..) | ValueKind::Unused => Argument::value(ty),
            ValueKind::Variable(..) => Argument::variable(ty),
        })
    }
}

/// The type of a value that must be a scalar or a vector.
pub(super) fn numeric(value: Value) -> Result<Type, Error> {
    value.ty().ok_or_else(not_numeric)
}

fn not_numeric() -> Error {
    Error::new("expected a scalar or a vector, but this is a struct or a handle")
}

macro_rules! constants {
    ($($rust:ty => $source:ident $element:ident,)*) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                Self { ty: Some(Element::$element.into()), kind: ValueKind::$source(value.into()) }
            }
        }
    )*};
}

constants! {
    bool => Int Bool,
    // HLSL has no bytes, but DXIL's constant operands do.
    u8 => Int UInt,
    i16 => Int Int16,
    u16 => Int UInt16,
    i32 => Int Int,
    u32 => Int UInt,
    i64 => Int Int64,
    u64 => Int UInt64,
    f32 => Float Float,
    f64 => Float Double,
}

/// A local variable. Used as a [`Value`], it stands for what it holds at the place of that use.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub(super) ty: Type,
    pub(super) owner: Owner,
    pub(super) address: ir::Value,
}

impl From<Variable> for Value {
    fn from(variable: Variable) -> Self {
        let kind = ValueKind::Variable(variable.owner, variable.address);
        Self { ty: Some(variable.ty.into()), kind }
    }
}
