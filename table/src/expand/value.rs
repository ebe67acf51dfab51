//! What a formula computes with, and how a number gets its type.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::step::Operand;
use crate::error::Error;
use crate::eval::float;
use crate::model::{EnumId, Scalar, StaticValue, Ty, joined};

/// The value of a node. The lanes of a vector and the fields of a tuple are values of their own.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    /// A number with no type yet, and the enum that named it.
    Int(i128, Option<EnumId>),
    Float(f64),
    Undef,
    Scalar(Operand, Scalar),
    Vector(Vec<Value>),
    Tuple(Vec<Value>),
    Struct(Box<StructValue>),
    /// A handle or pointer, whose inside a formula cannot see.
    Opaque(Operand, Box<Ty>),
}

/// One of the table's structs. A formula can read its fields, or pass it on whole.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct StructValue {
    pub ir_name: String,
    pub whole: Operand,
    pub fields: Vec<Value>,
}

impl Value {
    pub fn constant(ty: Scalar, bits: u64) -> Self {
        Self::Scalar(Operand::Const(ty, bits & ty.mask()), ty)
    }

    pub fn boolean(holds: bool) -> Self {
        Self::constant(Scalar::I1, holds.into())
    }

    /// `None` until every number in it has a type.
    pub fn ty(&self) -> Option<Ty> {
        match self {
            Self::Int(..) | Self::Float(_) | Self::Undef => None,
            Self::Scalar(_, scalar) => Some(Ty::Scalar(*scalar)),
            Self::Vector(lanes) => Some(Ty::Vector(self.elem()?, lanes.len().try_into().ok()?)),
            Self::Tuple(fields) if fields.is_empty() => Some(Ty::Void),
            Self::Tuple(fields) => {
                let types: Option<_> = fields.iter().map(Self::ty).collect();
                types.map(Ty::Tuple)
            }
            Self::Struct(value) => Some(Ty::Named(value.ir_name.clone())),
            Self::Opaque(_, ty) => Some(Ty::clone(ty)),
        }
    }

    pub fn elem(&self) -> Option<Scalar> {
        match self {
            Self::Scalar(_, scalar) => Some(*scalar),
            Self::Vector(lanes) => lanes.iter().find_map(Self::elem),
            _ => None,
        }
    }

    /// The value of an integer that is known before the shader runs. Typed ones count as unsigned.
    pub fn known_integer(&self) -> Option<i128> {
        match *self {
            Self::Int(value, _) => Some(value),
            Self::Scalar(Operand::Const(Scalar::Int(_), bits), _) => Some(bits.into()),
            _ => None,
        }
    }

    /// What a length in a signature can learn from this operand.
    pub fn static_value(&self) -> StaticValue {
        if let Self::Opaque(_, ty) = self
            && let Ty::Resource(facts) = **ty
        {
            return StaticValue::Resource(facts);
        }
        match self.known_integer().map(u64::try_from) {
            Some(Ok(value)) => StaticValue::Constant(value),
            _ => StaticValue::Unknown,
        }
    }

    /// Whether all of it is known before the shader runs.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Int(..) | Self::Float(_) | Self::Scalar(Operand::Const(..), _) => true,
            Self::Vector(items) | Self::Tuple(items) => items.iter().all(Self::is_constant),
            _ => false,
        }
    }

    /// The lane of a vector. A scalar is the same in every lane.
    pub fn lane(&self, index: usize) -> &Self {
        match self {
            Self::Vector(lanes) => &lanes[index],
            scalar => scalar,
        }
    }

    /// The fields of a tuple or a struct.
    pub fn fields(&self) -> Option<&[Self]> {
        match self {
            Self::Tuple(fields) => Some(fields),
            Self::Struct(value) => Some(&value.fields),
            _ => None,
        }
    }

    pub fn scalar_count(&self) -> usize {
        match self.fields() {
            Some(fields) => fields.iter().map(Self::scalar_count).sum(),
            None => self.items().len(),
        }
    }

    /// The lanes or fields. A scalar counts as a vector of one lane.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Vector(lanes) => lanes,
            other => other.fields().unwrap_or(core::slice::from_ref(other)),
        }
    }

    /// Like [`Self::items`], without copying them.
    pub fn into_items(self) -> Vec<Self> {
        match self {
            Self::Vector(items) | Self::Tuple(items) => items,
            Self::Struct(value) => value.fields,
            scalar => alloc::vec![scalar],
        }
    }

    /// The value as a scalar of type `ty`.
    pub fn scalar(&self, ty: Scalar) -> Result<Operand, Error> {
        let bits = match *self {
            Self::Scalar(operand, actual) if actual == ty => return Ok(operand),
            Self::Undef => return Ok(Operand::Undef(ty)),
            Self::Int(value, _) if ty.is_float() => float_bits(value as f64, ty)
                .filter(|&bits| float::decode(bits, ty) as i128 == value),
            Self::Int(value, _) => {
                // An integer has no sign, so `i8` takes both -128 and 255.
                let least = -(1 << (ty.bits() - 1));
                let fits = (least..=i128::from(ty.mask())).contains(&value);
                fits.then_some(value as u64 & ty.mask())
            }
            Self::Float(value) if ty.is_float() => float_bits(value, ty),
            _ => return Err(self.mismatch(&Ty::Scalar(ty))),
        };
        bits.map(|bits| Operand::Const(ty, bits))
            .ok_or_else(|| Error::new(format!("{} does not fit `{ty}`", self.describe())))
    }

    pub fn mismatch(&self, wanted: &Ty) -> Error {
        Error::new(format!("expected `{wanted}`, found {}", self.describe()))
    }

    pub fn describe(&self) -> String {
        match (self, self.ty()) {
            (_, Some(ty)) => format!("`{ty}`"),
            (Self::Int(value, _), _) => format!("the constant {value}"),
            (Self::Float(value), _) => format!("the constant {value:?}"),
            (Self::Vector(items) | Self::Tuple(items), _) => {
                format!("({})", joined(items.iter().map(Self::describe)))
            }
            _ => "`undef`".to_string(),
        }
    }
}

/// The nearest float of type `ty`, unless that turns a number into zero or infinity.
fn float_bits(value: f64, ty: Scalar) -> Option<u64> {
    let bits = float::encode(value, ty);
    let rounded = float::decode(bits, ty);
    let underflows = rounded == 0.0 && value != 0.0;
    let overflows = value.is_finite() && !rounded.is_finite();
    if underflows || overflows { None } else { Some(bits) }
}
