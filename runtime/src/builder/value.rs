//! The handles that a front end holds: values, constants and variables.

use super::module::Owner;
use super::{DataType, Error};
use crate::ir;
use crate::sema::{Argument, Element, Type};

/// A constant, or the result of some code. Rust's numbers and `bool` convert into constants.
///
/// A constant has the type that Rust gives it, so `0.5` is a `double` and `0.5_f32` a `float`. Where
/// it meets another type it takes that, if it fits; only `convert` wraps it.
///
/// A result can be used until the block of code that made it ends.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// `None` for a struct or a handle that an op yields.
    pub(super) ty: Option<DataType>,
    pub(super) source: Source,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Int(i128),
    Float(f64),
    Result(Owner, ir::Value),
    /// What the variable at this address holds when the value is used.
    Variable(Owner, ir::Value),
    Unused,
}

impl Source {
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
                (-1 << (bits - 1)..1 << (bits - 1)).contains(&number)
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
    pub const UNUSED: Self = Self { ty: None, source: Source::Unused };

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
        matches!(self.source, Source::Int(_) | Source::Float(_))
    }

    /// What sema knows about it.
    pub(super) fn argument(self) -> Option<Argument> {
        let ty = self.ty()?;
        Some(match self.source {
            Source::Int(value) => Argument::constant(ty.element(), value as i64),
            Source::Float(_) => Argument::constant(ty.element(), 0),
            Source::Result(..) | Source::Unused => Argument::value(ty),
            Source::Variable(..) => Argument::variable(ty),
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
                Self { ty: Some(Element::$element.into()), source: Source::$source(value.into()) }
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
        let source = Source::Variable(variable.owner, variable.address);
        Self { ty: Some(variable.ty.into()), source }
    }
}
